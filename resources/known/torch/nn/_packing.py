"""A packed sequence stays padded, with time first and zeros past each row's end, so its shape is known."""

from typing import Any

from ...primitives import apply, refuse
from .._arranging import stack
from .._creating import arange, as_tensor
from .._tensor import Tensor
from . import functional as F


class PackedSequence:
    def __init__(self, padded: Tensor, lengths: Any = None, *others: object) -> None:
        if lengths is None or others:
            refuse("Cairn knows a PackedSequence only from pack_padded_sequence.")
        self.padded, self.lengths = padded, lengths

    def __getattr__(self, name: Any) -> Any:
        refuse("The shapes inside a packed sequence depend on its lengths. Unpack it with pad_packed_sequence first.")

    def __len__(self) -> Any:
        return self.data

    __getitem__ = __getattr__

    def is_past_end(self) -> Any:
        past = arange(len(self.padded)).unsqueeze(1) >= self.lengths
        return past.reshape(*past.shape, *[1] * (self.padded.dim() - 2))

    def like(self, padded: Tensor) -> "PackedSequence":
        return PackedSequence(padded.masked_fill(self.is_past_end(), 0), self.lengths)

    def backwards(self, steps: Tensor) -> Any:
        """Each row from its own last step to its first."""
        return steps[(self.lengths - 1 - arange(len(steps)).unsqueeze(1)).clamp(min=0), arange(steps.shape[1])]

    def last(self, steps: Tensor) -> Any:
        return steps[self.lengths - 1, arange(steps.shape[1])]


def _checked(lengths: Tensor, holds: Tensor, message: str) -> Any:
    """A run stops with the message if this does not hold for its data."""
    return apply("_functional_assert_async.msg", holds, lengths, assert_msg=message)


def pack_padded_sequence(
    input: Tensor, lengths: Any, batch_first: bool = False, enforce_sorted: bool = True
) -> PackedSequence:
    steps, lengths = input.transpose(0, 1) if batch_first else input, as_tensor(lengths, "int64")
    if lengths.shape != steps.shape[1:2]:
        refuse(f"There are {steps.shape[1]} sequences, and their lengths have the shape {list(lengths.shape)}.")
    if lengths.known_numbers() and 0 < min(lengths.tolist()) and max(lengths.tolist()) <= len(steps):
        steps = steps[: max(lengths.tolist())]
    else:
        fits = ((lengths > 0) & (lengths <= len(steps))).all()
        lengths = _checked(lengths, fits, f"the length of each sequence must be from 1 to {len(steps)}.")
    return PackedSequence(steps, lengths).like(steps)


def pad_packed_sequence(
    sequence: PackedSequence, batch_first: bool = False, padding_value: float = 0.0, total_length: int | None = None
) -> tuple[Any, Any]:
    steps, lengths = sequence.padded, sequence.lengths
    if total_length is None:
        advice = "no sequence of this batch fills its padding, so PyTorch's output would be shorter. "
        lengths = _checked(lengths, lengths.max() == len(steps), advice + "Give pad_packed_sequence a total_length.")
    elif total_length < len(steps):
        lengths = _checked(lengths, lengths.max() <= total_length, "a sequence is longer than total_length.")
    if total_length is not None and total_length != len(steps):
        steps = F.pad(steps, [0, 0] * (steps.dim() - 1) + [0, total_length - len(steps)])
    steps = steps.masked_fill(PackedSequence(steps, lengths).is_past_end(), padding_value)
    return steps.transpose(0, 1) if batch_first else steps, sequence.lengths


def pad_sequence(sequences: Any, batch_first: bool = False, padding_value: float = 0.0) -> Any:
    longest = max([len(one) for one in sequences])
    padded = [F.pad(one, [0, 0] * (one.dim() - 1) + [0, longest - len(one)], value=padding_value) for one in sequences]
    return stack(padded, 0 if batch_first else 1)
