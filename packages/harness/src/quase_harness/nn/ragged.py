"""Sequences of different lengths, kept without padding."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

Ints = NDArray[np.int64]


def starts_of(lengths: Ints) -> Ints:
    return np.cumsum(lengths) - lengths


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each start and length, joined."""
    return np.repeat(starts - starts_of(lengths), lengths) + np.arange(lengths.sum())


def on_device(values: ArrayLike | Tensor, device: torch.device) -> Tensor:
    """From pinned memory, a copy to a GPU is queued, and the host goes on to prepare the next batch."""
    tensor = torch.as_tensor(values)
    if device.type == "cuda" and tensor.is_cpu:
        return tensor.pin_memory().to(device, non_blocking=True)
    return tensor.to(device)


def rows_of(values: Tensor, index: Ints) -> Tensor:
    """`values[index]`, with a backward pass that is quicker and, on the CPU, deterministic."""
    return values.index_select(0, on_device(index, values.device))


@dataclass(frozen=True)
class Ragged:
    """Lengths stay on the host, so that working with them never waits for a GPU."""

    values: Tensor  # [sum(lengths), ...]
    lengths: Ints  # [sequences]

    @classmethod
    def from_padded(cls, padded: Tensor, lengths: Ints) -> Self:
        index = ranges(np.arange(len(lengths)) * padded.shape[1], lengths)
        return cls(rows_of(padded.flatten(0, 1), index), lengths)

    @property
    def starts(self) -> Ints:
        return starts_of(self.lengths)

    @property
    def owners(self) -> Ints:
        """The sequence that each row belongs to."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    def map(self, function: Callable[[Tensor], Tensor]) -> Ragged:
        """`function` treats each row on its own."""
        return Ragged(function(self.values), self.lengths)

    def maximum(self) -> Tensor:
        """[sequences, width]"""
        return self.padded(-math.inf).amax(1)

    def mean(self) -> Tensor:
        return self.padded().sum(1) / self.mask().sum(1, keepdim=True)

    def attended(self, scores: Tensor) -> Tensor:
        """Each sequence's rows, weighted by the softmax of their `scores` of [rows, 1]."""
        return (Ragged(scores.float(), self.lengths).padded(-math.inf).softmax(1) * self.padded()).sum(1)

    def take(self, sequences: Sequence[int] | Ints) -> Ragged:
        """The chosen sequences, which may repeat."""
        chosen = np.asarray(sequences, dtype=np.int64)
        return self.cut(self.starts[chosen], self.lengths[chosen])

    def cut(self, starts: Ints, lengths: Ints) -> Ragged:
        """New sequences that begin at the given rows of `values`."""
        return Ragged(rows_of(self.values, ranges(starts, lengths)), lengths)

    def joined(self, other: Ragged) -> Ragged:
        """Each sequence followed by its counterpart in `other`."""
        starts = np.stack([self.starts, other.starts + len(self.values)], axis=1).ravel()
        lengths = np.stack([self.lengths, other.lengths], axis=1).ravel()
        values = rows_of(torch.cat([self.values, other.values]), ranges(starts, lengths))
        return Ragged(values, self.lengths + other.lengths)

    def padded(self, fill: float = 0.0) -> Tensor:
        """[sequences, longest, ...]"""
        count, longest = len(self.lengths), int(self.lengths.max(initial=0))
        index = on_device(ranges(np.arange(count) * longest, self.lengths), self.values.device)
        flat = self.values.new_full((count * longest, *self.values.shape[1:]), fill)
        return torch.unflatten(flat.index_copy_(0, index, self.values), 0, (count, longest))

    def mask(self) -> Tensor:
        """[sequences, longest], true where `padded` is not padding."""
        mask = np.arange(self.lengths.max(initial=0)) < self.lengths[:, None]
        return on_device(mask, self.values.device)
