"""Runs a Hugging Face encoder on sequences joined end to end, so that no work goes to padding.

The model's own forward pass sees one long row. Only attention mixes positions, and transformers
lets that function be replaced: here it attends within each sequence.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AttentionInterface

from quase_harness.nn.ragged import Ints, ranges, rows_of, starts_of

ATTENTION = "quase_packed"

PACKED_MODELS = frozenset(
    {"bert", "camembert", "distilbert", "electra", "modernbert", "roberta", "xlm-roberta"}
)
"""Architectures in which nothing but the attention function looks across positions."""

# The CPU builds a bf16 kernel for each new number of rows, which takes longer than using it.
# A filler sequence rounds that number, so that a few kernels serve all batches.
_ROW_MULTIPLE = 64


@dataclass(frozen=True)
class _Group:
    """Sequences that attend in one call."""

    count: int
    longest: int
    mask: Tensor | None  # [count, 1, 1, longest], where lengths differ


class Packing:
    """The order of the pieces in the long row: by the length of their sequence, then the filler."""

    def __init__(self, lengths: Ints, device: torch.device, *, exact: bool | None = None) -> None:
        """With `exact`, each length is a group of its own and nothing is padded even in attention.

        That is best on the CPU. A GPU prefers a few large calls, so it groups by powers of two.
        """
        exact = device.type == "cpu" if exact is None else exact
        self.attended = False
        total = int(lengths.sum())
        starts, lengths = np.append(starts_of(lengths), total), np.append(lengths, -total % _ROW_MULTIPLE)
        order = np.argsort(lengths, kind="stable")[np.count_nonzero(lengths == 0) :]
        lengths = lengths[order]
        index = ranges(starts[order], lengths)
        self._index, self._inverse = np.minimum(index, total - 1), np.argsort(index)[:total]
        # The filler stays at position 0, since a small model may have fewer positions than it has pieces.
        positions = ranges(np.zeros_like(lengths), lengths) * (index < total)
        self.positions = torch.as_tensor(positions, device=device)

        sizes = lengths if exact else np.ceil(np.log2(lengths))
        groups = np.split(lengths, np.flatnonzero(np.diff(sizes)) + 1)
        masks = [np.arange(group[-1]) < group[:, None] for group in groups]  # [count, longest] each
        self._groups = [
            _Group(
                len(mask),
                mask.shape[1],
                None if mask.all() else torch.as_tensor(mask, device=device)[:, None, None],
            )
            for mask in masks
        ]
        real = np.concatenate([mask.ravel() for mask in masks])
        self._slots = None if real.all() else torch.as_tensor(np.cumsum(real) - 1, device=device)
        self._real = torch.as_tensor(np.flatnonzero(real), device=device)

    def pack(self, values: Tensor) -> Tensor:
        """[pieces, ...] -> [1, pieces + filler, ...]"""
        return rows_of(values, self._index)[None]

    def unpack(self, values: Tensor) -> Tensor:
        return rows_of(values[0], self._inverse)

    def attend(
        self, states: Sequence[Tensor], dropout: float, scale: float | None, reach: int | None
    ) -> Tensor:
        """Queries, keys and values of [pieces, heads, size]. `reach` bounds the distance, if it is given."""
        self.attended = True
        if self._slots is not None:
            states = [each.index_select(0, self._slots) for each in states]
        sizes = [group.count * group.longest for group in self._groups]
        outputs = []
        for group, *parts in zip(self._groups, *(each.split(sizes) for each in states), strict=True):
            query, key, value = (part.unflatten(0, (group.count, -1)).transpose(1, 2) for part in parts)
            mask = group.mask
            if reach and group.longest > reach:
                steps = torch.arange(group.longest, device=query.device)
                near = (steps[:, None] - steps).abs() < reach
                # Padding may attend to itself, so that no row of the softmax is empty.
                mask = near if mask is None else near & (mask | (steps[:, None] == steps))
            output = functional.scaled_dot_product_attention(query, key, value, mask, dropout, scale=scale)
            outputs.append(output.transpose(1, 2).flatten(0, 1))
        joined = torch.cat(outputs)
        return joined if self._slots is None else joined.index_select(0, self._real)


def _attention(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    *,
    packing: Packing,
    dropout: float = 0.0,
    scaling: float | None = None,
    sliding_window: int | None = None,
    **_: Any,
) -> tuple[Tensor, None]:
    """[1, heads, pieces, size] -> [1, pieces, heads, size]"""
    # On the CPU, attention's backward pass is several times slower in bf16 than in fp32.
    dtype = torch.float32 if value.is_cpu and value.requires_grad else value.dtype
    with torch.autocast(value.device.type, enabled=False):
        states = [each.squeeze(0).transpose(0, 1).to(dtype) for each in (query, key, value)]
        return packing.attend(states, dropout, scaling, sliding_window).to(value.dtype)[None], None


AttentionInterface.register(ATTENTION, _attention)
