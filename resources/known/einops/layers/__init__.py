"""The layers for PyTorch are in `torch`."""
