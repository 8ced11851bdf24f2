from typing import Any

from ... import math
from ...primitives import is_unknown
from .._creating import zeros
from .._tensor import Parameter, Tensor
from . import functional as F
from . import init
from ._module import Module
from ._plain import REQUIRED, plain_layer

Flatten = plain_layer("Flatten", lambda input, **named: input.flatten(**named), start_dim=1, end_dim=-1)
Unflatten = plain_layer(
    "Unflatten",
    lambda input, dim, unflattened_size: input.unflatten(dim, unflattened_size),
    dim=REQUIRED,
    unflattened_size=REQUIRED,
)
CosineSimilarity = plain_layer("CosineSimilarity", F.cosine_similarity, dim=1, eps=1e-8)
PairwiseDistance = plain_layer("PairwiseDistance", F.pairwise_distance, p=2.0, eps=1e-6, keepdim=False)


class Identity(Module):
    def __init__(self, *arguments: object, **unused: object) -> None:
        super().__init__()

    def forward(self, input: Any) -> Any:
        return input


def add_weight_and_bias(layer: Module, shape: list[int], outputs: int, has_bias: bool, dtype: Any) -> None:
    layer.register_parameter("weight", Parameter(zeros(shape, dtype=dtype)))
    layer.register_parameter("bias", Parameter(zeros(outputs, dtype=dtype)) if has_bias else None)
    layer.reset_parameters()


def draw_weight_and_bias(layer: Any) -> None:
    init.kaiming_uniform_(layer.weight, a=math.sqrt(5))
    if layer.bias is not None:
        bound = 1 / math.sqrt(max(1, math.prod(layer.weight.shape[1:])))
        layer.bias.uniform_(-bound, bound)


class Linear(Module):
    reset_parameters = draw_weight_and_bias

    def __init__(self, in_features: int, out_features: int, bias: bool = True, device: Any = None, dtype: Any = None):
        super().__init__()
        self.in_features, self.out_features = in_features, out_features
        add_weight_and_bias(self, [out_features, in_features], out_features, bias, dtype)

    def forward(self, input: Tensor) -> Any:
        return F.linear(input, self.weight, self.bias)


class NonDynamicallyQuantizableLinear(Linear):
    """The last layer of an attention. A test for `type(layer) == nn.Linear` passes it over."""


class Bilinear(Module):
    def __init__(
        self,
        in1_features: int,
        in2_features: int,
        out_features: int,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.in1_features, self.in2_features, self.out_features = in1_features, in2_features, out_features
        add_weight_and_bias(self, [out_features, in1_features, in2_features], out_features, bias, dtype)

    def reset_parameters(self) -> None:
        for parameter in self.parameters():
            parameter.uniform_(-1 / math.sqrt(self.in1_features), 1 / math.sqrt(self.in1_features))

    def forward(self, input1: Tensor, input2: Tensor) -> Any:
        return F.bilinear(input1, input2, self.weight, self.bias)


def _draw_embedding(layer: Any) -> None:
    layer.weight.normal_()
    # One that is unknown changes no output, and training asks for it.
    if not is_unknown(layer.padding_idx) and layer.padding_idx is not None:
        layer.weight[layer.padding_idx].zero_()


class Embedding(Module):
    reset_parameters = _draw_embedding

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
        _weight: Any = None,
        _freeze: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        F.refuse_max_norm(max_norm)
        self.max_norm, self.norm_type, self.sparse = max_norm, norm_type, sparse
        self.num_embeddings, self.embedding_dim = num_embeddings, embedding_dim
        self.padding_idx = None if padding_idx is None else padding_idx % num_embeddings
        self.scale_grad_by_freq = scale_grad_by_freq
        given = zeros(num_embeddings, embedding_dim, dtype=dtype) if _weight is None else _weight
        self.weight = Parameter(given, not _freeze)
        if _weight is None:
            self.reset_parameters()

    @classmethod
    def from_pretrained(cls, embeddings: Tensor, freeze: bool = True, padding_idx: int | None = None) -> "Embedding":
        return cls(embeddings.shape[0], embeddings.shape[1], padding_idx, _weight=embeddings, _freeze=freeze)

    def forward(self, input: Tensor) -> Any:
        return F.embedding(input, self.weight, self.padding_idx, scale_grad_by_freq=self.scale_grad_by_freq)


class EmbeddingBag(Module):
    reset_parameters = _draw_embedding

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        mode: str = "mean",
        sparse: bool = False,
        *,
        padding_idx: int | None = None,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        F.refuse_max_norm(max_norm)
        self.num_embeddings, self.embedding_dim, self.mode, self.sparse = num_embeddings, embedding_dim, mode, sparse
        self.max_norm, self.norm_type, self.scale_grad_by_freq = max_norm, norm_type, scale_grad_by_freq
        self.padding_idx = None if padding_idx is None else padding_idx % num_embeddings
        self.weight = Parameter(zeros(num_embeddings, embedding_dim, dtype=dtype))
        self.reset_parameters()

    def forward(self, input: Tensor, offsets: Any = None, per_sample_weights: Any = None) -> Any:
        settings = (self.max_norm, self.norm_type, self.scale_grad_by_freq, self.mode, self.sparse)
        return F.embedding_bag(input, self.weight, offsets, *settings, per_sample_weights, padding_idx=self.padding_idx)
