from typing import Any

from . import lightning
from .primitives import caller_arguments
from .torch import nn

pytorch = core = lightning


class _Settings:
    def __getitem__(self, name: str) -> Any:
        return self.__dict__[name]

    def get(self, name: str, default: object = None) -> Any:
        return self.__dict__.get(name, default)


class LightningModule(nn.Module):
    device = "cpu"
    dtype = "float32"

    def __init__(self) -> None:
        super().__init__()
        self.hparams = _Settings()

    def save_hyperparameters(self, *chosen: Any, ignore: Any = (), logger: bool = True) -> None:
        given = caller_arguments(self)
        if chosen and not isinstance(chosen[0], str):
            if not isinstance(chosen[0], dict):
                self.hparams = chosen[0]
                return
            given, chosen = chosen[0], ()
        left_out = [ignore] if isinstance(ignore, str) else ignore
        for name in chosen or given:
            if name not in left_out:
                setattr(self.hparams, name, given[name])

    def log(self, *arguments: object, **named: object) -> None:
        pass

    log_dict = print = log
