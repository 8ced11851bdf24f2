"""What Cairn knows of Python's and PyTorch's libraries by heart.

Python never runs these files. Cairn's evaluator reads them in place of the real libraries, and they reach tensors
through `primitives`. A name that they lack is unknown, which matters only if a network needs it.
"""
