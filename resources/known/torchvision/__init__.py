"""The models that files most often build on. A copy of torchvision beside the source is read instead."""
