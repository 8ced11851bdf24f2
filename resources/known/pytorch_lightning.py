from .lightning import LightningModule, core

__all__ = ["LightningModule", "core"]
