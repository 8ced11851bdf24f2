from typing import Any

from ...primitives import refuse
from .._arranging import cat
from .._creating import zeros
from .._tensor import Parameter, Tensor
from . import functional as F
from . import init
from ._layers import NonDynamicallyQuantizableLinear
from ._module import Module


class MultiheadAttention(Module):
    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        bias: bool = True,
        add_bias_kv: bool = False,
        add_zero_attn: bool = False,
        kdim: int | None = None,
        vdim: int | None = None,
        batch_first: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        assert embed_dim % num_heads == 0, "embed_dim must be divisible by num_heads."
        self.embed_dim, self.num_heads, self.head_dim = embed_dim, num_heads, embed_dim // num_heads
        self.dropout, self.batch_first = dropout, batch_first
        self.kdim, self.vdim = kdim or embed_dim, vdim or embed_dim
        is_packed = self.kdim == embed_dim and self.vdim == embed_dim
        for name, width in (("q", embed_dim), ("k", self.kdim), ("v", self.vdim)):
            self.register_parameter(name + "_proj_weight", None if is_packed else Parameter(zeros(embed_dim, width)))
        self.register_parameter("in_proj_weight", Parameter(zeros(3 * embed_dim, embed_dim)) if is_packed else None)
        self.register_parameter("in_proj_bias", Parameter(zeros(3 * embed_dim)) if bias else None)
        self.out_proj = NonDynamicallyQuantizableLinear(embed_dim, embed_dim, bias, dtype=dtype)
        for name in ("bias_k", "bias_v"):
            self.register_parameter(name, Parameter(zeros(1, 1, embed_dim)) if add_bias_kv else None)
        self.add_zero_attn, self._qkv_same_embed_dim = add_zero_attn, is_packed
        self._reset_parameters()

    def _reset_parameters(self) -> None:
        for parameter in self.parameters(recurse=False):
            if parameter.dim() == 2:
                init.xavier_uniform_(parameter)
        if self.in_proj_bias is not None:
            self.in_proj_bias.zero_()
            self.out_proj.bias.zero_()
        if self.bias_k is not None:
            init.xavier_normal_(self.bias_k)
            init.xavier_normal_(self.bias_v)

    def _extended(self, steps: Tensor, learnt: Any) -> Any:
        """With the steps that add_bias_kv and add_zero_attn put at the end."""
        shape = (steps.shape[0], self.num_heads, 1, self.head_dim)
        more = [] if learnt is None else [learnt.reshape(1, *shape[1:]).expand(shape)]
        return cat([steps, *more, *([zeros(shape)] if self.add_zero_attn else [])], 2)

    def _projected(self, query: Tensor, key: Tensor, value: Tensor) -> Any:
        if query is key and key is value and self.in_proj_weight is not None:
            return F.linear(query, self.in_proj_weight, self.in_proj_bias).chunk(3, -1)
        separate = (self.q_proj_weight, self.k_proj_weight, self.v_proj_weight)
        weights = separate if self.in_proj_weight is None else self.in_proj_weight.chunk(3)
        biases = [None] * 3 if self.in_proj_bias is None else self.in_proj_bias.chunk(3)
        return [F.linear(*parts) for parts in zip((query, key, value), weights, biases, strict=True)]

    def forward(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        key_padding_mask: Any = None,
        need_weights: bool = True,
        attn_mask: Any = None,
        average_attn_weights: bool = True,
        is_causal: bool = False,
    ) -> tuple[Any, Any]:
        if query.dim() not in (2, 3):
            refuse(f"MultiheadAttention cannot take a tensor of shape {list(query.shape)}.")
        is_batched = query.dim() == 3
        rows_first = self.batch_first or not is_batched
        # Each becomes rows, heads, steps and features.
        q, k, v = [
            (one if is_batched else one.unsqueeze(0))
            .unflatten(-1, (self.num_heads, self.head_dim))
            .permute((0, 2, 1, 3) if rows_first else (1, 2, 0, 3))
            for one in self._projected(query, key, value)
        ]
        # As in PyTorch, the hint stands for the mask only where nothing else is asked of that.
        is_causal = bool(is_causal) and key_padding_mask is None and not need_weights
        mask = None if attn_mask is None or is_causal else F.additive_mask(attn_mask)
        if mask is not None and mask.dim() == 3:
            mask = mask.unflatten(0, (-1, self.num_heads))
        if key_padding_mask is not None:
            padding = F.additive_mask(key_padding_mask).reshape(q.shape[0], 1, 1, k.shape[2])
            mask = padding if mask is None else mask + padding
        if self.bias_k is not None or self.add_zero_attn:
            k, v = self._extended(k, self.bias_k), self._extended(v, self.bias_v)
            mask = None if mask is None else F.pad(mask, (0, k.shape[2] - mask.shape[-1]))
        chance, weights = self.dropout if self.training else 0.0, None
        if need_weights:
            weights = F.dropout(F.attention_scores(q, k, mask, None).softmax(-1), chance)
            mixed = weights @ v
            weights = weights.mean(1) if average_attn_weights else weights
            weights = weights if is_batched else weights.squeeze(0)
        else:
            mixed = F.scaled_dot_product_attention(q, k, v, mask, chance, is_causal)
        mixed = mixed.permute((0, 2, 1, 3) if rows_first else (2, 0, 1, 3)).flatten(2)
        output = F.linear(mixed if is_batched else mixed.squeeze(0), self.out_proj.weight, self.out_proj.bias)
        return output, weights
