from typing import Any

from .._creating import full
from .._tensor import Parameter, Tensor
from . import functional as F
from ._module import Module
from ._plain import REQUIRED, plain_layer

ReLU = plain_layer("ReLU", F.relu, inplace=False)
ReLU6 = plain_layer("ReLU6", F.relu6, inplace=False)
LeakyReLU = plain_layer("LeakyReLU", F.leaky_relu, negative_slope=0.01, inplace=False)
ELU = plain_layer("ELU", F.elu, alpha=1.0, inplace=False)
CELU = plain_layer("CELU", F.celu, alpha=1.0, inplace=False)
SELU = plain_layer("SELU", F.selu, inplace=False)
GELU = plain_layer("GELU", F.gelu, approximate="none")
SiLU = plain_layer("SiLU", F.silu, inplace=False)
Mish = plain_layer("Mish", F.mish, inplace=False)
RReLU = plain_layer("RReLU", F.rrelu, ("training",), lower=1 / 8, upper=1 / 3, inplace=False)
GLU = plain_layer("GLU", F.glu, dim=-1)
Sigmoid = plain_layer("Sigmoid", F.sigmoid)
LogSigmoid = plain_layer("LogSigmoid", F.logsigmoid)
Tanh = plain_layer("Tanh", F.tanh)
Hardtanh = plain_layer("Hardtanh", F.hardtanh, min_val=-1.0, max_val=1.0, inplace=False)
Hardsigmoid = plain_layer("Hardsigmoid", F.hardsigmoid, inplace=False)
Hardswish = plain_layer("Hardswish", F.hardswish, inplace=False)
Hardshrink = plain_layer("Hardshrink", F.hardshrink, lambd=0.5)
Softshrink = plain_layer("Softshrink", F.softshrink, lambd=0.5)
Tanhshrink = plain_layer("Tanhshrink", F.tanhshrink)
Softplus = plain_layer("Softplus", F.softplus, beta=1.0, threshold=20.0)
Softsign = plain_layer("Softsign", F.softsign)
Threshold = plain_layer("Threshold", F.threshold, threshold=REQUIRED, value=REQUIRED, inplace=False)
Softmax = plain_layer("Softmax", F.softmax, dim=None)
Softmin = plain_layer("Softmin", F.softmin, dim=None)
Softmax2d = plain_layer("Softmax2d", lambda input: F.softmax(input, -3))
LogSoftmax = plain_layer("LogSoftmax", F.log_softmax, dim=None)

Dropout = plain_layer("Dropout", F.dropout, ("training",), p=0.5, inplace=False)
Dropout1d = plain_layer("Dropout1d", F.dropout1d, ("training",), p=0.5, inplace=False)
Dropout2d = plain_layer("Dropout2d", F.dropout2d, ("training",), p=0.5, inplace=False)
Dropout3d = plain_layer("Dropout3d", F.dropout3d, ("training",), p=0.5, inplace=False)
AlphaDropout = plain_layer("AlphaDropout", F.alpha_dropout, ("training",), p=0.5, inplace=False)


class PReLU(Module):
    def __init__(self, num_parameters: int = 1, init: float = 0.25, device: Any = None, dtype: Any = None) -> None:
        super().__init__()
        self.num_parameters, self.init = num_parameters, init
        self.weight = Parameter(full([num_parameters], init, dtype or "float32"))

    def reset_parameters(self) -> None:
        self.weight.fill_(self.init)

    def forward(self, input: Tensor) -> Any:
        return F.prelu(input, self.weight)
