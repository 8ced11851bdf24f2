from typing import Any

from ... import math
from ...primitives import apply, refuse
from .._arranging import cat, stack
from .._creating import zeros
from .._tensor import Parameter, Tensor
from . import functional as F
from ._module import Module
from ._packing import PackedSequence


class _Gated(Module):
    _gates: int
    _row: str

    def _add_weights(self, suffix: str, inputs: int, state: int) -> None:
        rows = self._gates * self.hidden_size
        shapes = {"weight_ih": [rows, inputs], "weight_hh": [rows, state]}
        for name, shape in {**shapes, **({"bias_ih": [rows], "bias_hh": [rows]} if self.bias else {})}.items():
            self.register_parameter(name + suffix, Parameter(zeros(shape)))

    def reset_parameters(self) -> None:
        bound = 1.0 / math.sqrt(self.hidden_size)
        for parameter in self.parameters():
            parameter.uniform_(-bound, bound)

    def _states(self, given: Any, shapes: list[list[int]], is_batched: bool) -> list[Any]:
        """As a list, which has two for an LSTM."""
        if given is None:
            return [zeros(shape) for shape in shapes]
        states = list(given) if len(shapes) == 2 else [given]
        states = states if is_batched else [state.unsqueeze(-2) for state in states]
        if [list(state.shape) for state in states] != shapes:
            found = [list(state.shape) for state in states]
            refuse(f"{type(self).__name__} needs a state of shape {shapes[0]} here, but gets {found[0]}.")
        return states


class RNNBase(_Gated):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        proj_size: int = 0,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.input_size, self.hidden_size, self.num_layers, self.bias = input_size, hidden_size, num_layers, bias
        self.batch_first, self.dropout, self.bidirectional = batch_first, dropout, bidirectional
        self.proj_size = proj_size
        self._directions = ["", "_reverse"] if bidirectional else [""]
        self._names: list[list[str]] = []
        for layer in range(num_layers):
            state, before = proj_size or hidden_size, len(self._parameters)
            for direction in self._directions:
                self._add_weights(
                    f"_l{layer}{direction}", len(self._directions) * state if layer else input_size, state
                )
                if proj_size:
                    self.register_parameter(f"weight_hr_l{layer}{direction}", Parameter(zeros(proj_size, hidden_size)))
            self._names.append(list(self._parameters)[before:])
        self.to(dtype).reset_parameters()

    def flatten_parameters(self) -> None:
        pass

    @property
    def mode(self) -> str:
        return self._row.upper()

    @property
    def _all_weights(self) -> list[list[str]]:
        return [
            [name for name in names if name.endswith("_reverse") == bool(direction)]
            for names in self._names
            for direction in self._directions
        ]

    @property
    def all_weights(self) -> list[list[Any]]:
        return [[getattr(self, name) for name in names] for names in self._all_weights]

    def _first_states(self, hx: Any, rows: int, is_batched: bool) -> list[Any]:
        widths = [self.proj_size or self.hidden_size, self.hidden_size][: 2 if self._row == "lstm" else 1]
        return self._states(
            hx, [[self.num_layers * len(self._directions), rows, width] for width in widths], is_batched
        )

    def _run_layer(self, steps: Tensor, states: list[Any], weights: list[Any], bidirectional: bool) -> Any:
        settings = {"has_biases": bool(self.bias), "train": self.training, "bidirectional": bidirectional}
        return apply(self._row + ".input", steps, *states, *weights, **settings)

    def _last_cells(self, packed: PackedSequence, steps: Tensor, outputs: Tensor, first: Any, weights: Any) -> Any:
        """ATen gives an LSTM's cells only after the padding, so they are worked out again from its outputs."""
        biases = weights[2:4] if self.bias else [None, None]
        before = cat([first[0], outputs[:-1]])
        gates = F.linear(steps, weights[0], biases[0]) + F.linear(before, weights[1], biases[1])
        admit, forget, fresh, _ = gates.chunk(4, -1)
        kept = forget.sigmoid().masked_fill(packed.is_past_end(), 1)
        added = (admit.sigmoid() * fresh.tanh()).masked_fill(packed.is_past_end(), 0)
        cells = first[1][0]
        for at in range(len(steps)):
            cells = kept.select(0, at) * cells + added.select(0, at)
        return cells

    def _forward_packed(self, packed: PackedSequence, hx: Any) -> Any:
        """Each direction runs forwards over its own order of the steps, in which the padding comes last."""
        first, weights, last = self._first_states(hx, packed.padded.shape[1], True), self.all_weights, []
        for layer in range(self.num_layers):
            inputs = F.dropout(packed.padded, self.dropout, self.training) if layer else packed.padded
            outputs: list[Tensor] = []
            for direction in self._directions:
                at = layer * len(self._directions) + len(outputs)
                steps, own = packed.backwards(inputs) if direction else inputs, [one[at : at + 1] for one in first]
                made = self._run_layer(steps, own, weights[at], False)[0]
                cells = [self._last_cells(packed, steps, made, own, weights[at])] if len(own) == 2 else []
                last.append([packed.last(made), *cells])
                outputs.append(packed.backwards(made) if direction else made)
            packed = packed.like(cat(outputs, -1))
        states = [stack(parts) for parts in zip(*last, strict=True)]
        return packed, tuple(states) if len(states) == 2 else states[0]

    def forward(self, input: Any, hx: Any = None) -> Any:
        if isinstance(input, PackedSequence):
            return self._forward_packed(input, hx)
        if input.dim() not in (2, 3):
            refuse(f"{type(self).__name__} cannot take a tensor of shape {list(input.shape)}.")
        is_batched, ways = input.dim() == 3, len(self._directions)
        steps = input.unsqueeze(1) if not is_batched else input.transpose(0, 1) if self.batch_first else input
        first, last = self._first_states(hx, steps.shape[1], is_batched), []
        # Layer by layer, so that the run's own generator draws the dropout between them.
        for layer, names in enumerate(self._names):
            steps, *states = self._run_layer(
                F.dropout(steps, self.dropout, self.training) if layer else steps,
                [state.narrow(0, layer * ways, ways) for state in first],
                [getattr(self, name) for name in names],
                ways == 2,
            )
            last.append(states)
        states = [cat(parts) if len(parts) > 1 else parts[0] for parts in zip(*last, strict=True)]
        if not is_batched:
            steps, states = steps.squeeze(1), [state.squeeze(1) for state in states]
        elif self.batch_first:
            steps = steps.transpose(0, 1)
        return steps, tuple(states) if len(states) == 2 else states[0]


class LSTM(RNNBase):
    _gates, _row = 4, "lstm"


class GRU(RNNBase):
    _gates, _row = 3, "gru"


class RNN(RNNBase):
    _gates = 1

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        nonlinearity: str = "tanh",
        *rest: Any,
        **named: Any,
    ) -> None:
        super().__init__(input_size, hidden_size, num_layers, *rest, **named)
        self.nonlinearity, self._row = nonlinearity, "rnn_" + nonlinearity


class RNNCellBase(_Gated):
    def __init__(
        self, input_size: int, hidden_size: int, bias: bool = True, device: Any = None, dtype: Any = None
    ) -> None:
        super().__init__()
        self.input_size, self.hidden_size, self.bias = input_size, hidden_size, bias
        self._add_weights("", input_size, hidden_size)
        self.to(dtype).reset_parameters()
        if not bias:
            self.bias_ih = self.bias_hh = None

    def forward(self, input: Tensor, hx: Any = None) -> Any:
        is_batched, count = input.dim() == 2, 2 if self._row == "lstm" else 1
        rows = input if is_batched else input.unsqueeze(0)
        states = self._states(hx, [[rows.shape[0], self.hidden_size]] * count, is_batched)
        made = apply(self._row + "_cell", rows, *states, self.weight_ih, self.weight_hh, self.bias_ih, self.bias_hh)
        if is_batched:
            return made
        return tuple([state.squeeze(0) for state in made]) if count == 2 else made.squeeze(0)


class LSTMCell(RNNCellBase):
    _gates, _row = 4, "lstm"


class GRUCell(RNNCellBase):
    _gates, _row = 3, "gru"


class RNNCell(RNNCellBase):
    _gates = 1

    def __init__(
        self, input_size: int, hidden_size: int, bias: bool = True, nonlinearity: str = "tanh", **named: Any
    ) -> None:
        super().__init__(input_size, hidden_size, bias, **named)
        self.nonlinearity, self._row = nonlinearity, "rnn_" + nonlinearity
