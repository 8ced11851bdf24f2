from typing import Any

from ... import math
from ...primitives import apply, in_training, refuse, view
from .._creating import ones, zeros
from .._products import einsum
from .._tensor import Tensor
from ._activation_functions import dropout
from ._spatial_functions import avg_pool1d, pad


def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Any:
    if weight.dim() == 1:
        return input @ weight if bias is None else input @ weight + bias
    if bias is not None and bias.shape != weight.shape[:1]:
        return linear(input, weight) + bias
    if input.dim() == 2:
        return apply("linear", input, weight, bias)
    if input.shape[-1:] != weight.shape[-1:]:
        refuse(f"The layer takes {weight.shape[-1]} features, but gets the shape {list(input.shape)}.")
    # The engine's own kernels take flat rows.
    return view(apply("linear", input.reshape(-1, input.shape[-1]), weight, bias), [*input.shape[:-1], weight.shape[0]])


def bilinear(input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None = None) -> Any:
    output = einsum("...i,oij,...j->...o", input1, weight, input2)
    return output if bias is None else output + bias


def refuse_max_norm(max_norm: float | None) -> None:
    if max_norm is not None:
        refuse("With max_norm, an Embedding changes its weights during forward(), which Cairn cannot follow.")


def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Any:
    refuse_max_norm(max_norm)
    skipped = -1 if not in_training() or padding_idx is None else padding_idx % weight.shape[0]
    return apply("embedding", weight, input, padding_idx=skipped, scale_grad_by_freq=scale_grad_by_freq)


def embedding_bag(
    input: Tensor,
    weight: Tensor,
    offsets: Any = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    mode: str = "mean",
    sparse: bool = False,
    per_sample_weights: Any = None,
    *,
    padding_idx: int | None = None,
) -> Any:
    if offsets is not None or input.dim() != 2 or scale_grad_by_freq:
        refuse("Cairn knows an EmbeddingBag without offsets or scale_grad_by_freq. Give it padded rows of ids.")
    vectors = embedding(input, weight, None, max_norm)
    vectors = vectors if per_sample_weights is None else vectors * per_sample_weights.unsqueeze(-1)
    if padding_idx is None:
        return vectors.max(1).values if mode == "max" else {"sum": vectors.sum, "mean": vectors.mean}[mode](1)
    is_padding = (input == padding_idx % weight.shape[0]).unsqueeze(-1)
    if mode == "max":
        return vectors.masked_fill(is_padding, -math.inf).max(1).values.masked_fill(is_padding.all(1), 0)
    total = vectors.masked_fill(is_padding, 0).sum(1)
    return total if mode == "sum" else total / (~is_padding).sum(1).clamp(min=1)


def one_hot(tensor: Tensor, num_classes: int = -1) -> Any:
    if num_classes < 0:
        refuse("Without num_classes, the shape of one_hot depends on the values in its tensor. Give it num_classes.")
    return apply("one_hot", tensor, num_classes=num_classes)


def batch_norm(
    input: Tensor,
    running_mean: Any,
    running_var: Any,
    weight: Any = None,
    bias: Any = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Any:
    return apply(
        "batch_norm",
        input,
        weight,
        bias,
        running_mean,
        running_var,
        None,
        training=training,
        momentum=momentum,
        eps=eps,
    )


def instance_norm(
    input: Tensor,
    running_mean: Any = None,
    running_var: Any = None,
    weight: Any = None,
    bias: Any = None,
    use_input_stats: bool = True,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Any:
    tensors = (weight, bias, running_mean, running_var)
    return apply("instance_norm", input, *tensors, use_input_stats=use_input_stats, momentum=momentum, eps=eps)


def layer_norm(input: Tensor, normalized_shape: Any, weight: Any = None, bias: Any = None, eps: float = 1e-5) -> Any:
    return apply("layer_norm", input, weight, bias, normalized_shape=normalized_shape, eps=float(eps))


def group_norm(input: Tensor, num_groups: int, weight: Any = None, bias: Any = None, eps: float = 1e-5) -> Any:
    return apply("group_norm", input, weight, bias, num_groups=num_groups, eps=float(eps))


def rms_norm(input: Tensor, normalized_shape: Any, weight: Any = None, eps: float | None = None) -> Any:
    squares = input.pow(2).mean(list(range(-len(normalized_shape), 0)), True)
    scaled = input * (squares + (2.0**-23 if eps is None else eps)).rsqrt()
    return scaled if weight is None else scaled * weight


def local_response_norm(input: Tensor, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0) -> Any:
    across_channels = pad((input * input).flatten(2).transpose(1, 2), (size // 2, (size - 1) // 2))
    return input / (avg_pool1d(across_channels, size, 1).transpose(1, 2).reshape(input.shape) * alpha + k) ** beta


def normalize(input: Tensor, p: float = 2.0, dim: Any = 1, eps: float = 1e-12) -> Any:
    return input / input.norm(p, dim, True).clamp_min(eps)


def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-8) -> Any:
    shape = (x1 + x2).shape
    return (normalize(x1.expand(shape), 2, dim, eps) * normalize(x2.expand(shape), 2, dim, eps)).sum(dim)


def pairwise_distance(x1: Tensor, x2: Tensor, p: float = 2.0, eps: float = 1e-6, keepdim: bool = False) -> Any:
    return (x1 - x2 + eps).norm(p, -1, keepdim)


def additive_mask(mask: Tensor) -> Any:
    """True, where nothing may be attended to, becomes minus infinity."""
    return mask if "float" in mask.dtype else zeros(mask.shape).masked_fill(mask, -math.inf)


def attention_scores(query: Tensor, key: Tensor, mask: Any, scale: float | None) -> Any:
    scores = (query * (query.shape[-1] ** -0.5 if scale is None else scale)) @ key.transpose(-2, -1)
    return scores if mask is None else scores + mask


def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Any = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Any:
    if enable_gqa:
        key, value = [one.repeat_interleave(query.shape[-3] // one.shape[-3], -3) for one in (key, value)]
    if dropout_p == 0:
        return apply(
            "scaled_dot_product_attention", query, key, value, attn_mask, is_causal=bool(is_causal), scale=scale
        )
    # Spelt out, so that the run's own generator draws the dropout.
    mask = ones(query.shape[-2], key.shape[-2], dtype="bool").tril() if is_causal else attn_mask
    mask = additive_mask(~mask) if mask is not None and mask.dtype == "bool" else mask
    return dropout(apply("_safe_softmax", attention_scores(query, key, mask, scale), dim=-1), dropout_p) @ value
