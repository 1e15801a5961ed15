"""Sequences joined end to end, so that no work goes to padding, and attention within each of them."""

import math
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from quase_harness import batching
from quase_harness.nn.dropout import dropped
from quase_harness.nn.ragged import Ints, on_device, ranges, rows_of, starts_of
from quase_harness.runtime import has_native_bf16

# The CPU builds a bf16 kernel for each new number of rows, which takes longer than using it.
_ROW_MULTIPLE = 32
_SMALLEST_BIN = 64  # a product of smaller matrices takes hardly less time
_BIN_MULTIPLE = 16
_LARGEST_UNFUSED_BIN = 512  # its scores take memory by the square


def with_filler(rows: Ints) -> Ints:
    """Row numbers, and at least one more, up to a count that few kernels serve. Filler is never read."""
    return np.pad(rows, (0, _ROW_MULTIPLE - len(rows) % _ROW_MULTIPLE), mode="edge")


class Packing:
    def __init__(self, lengths: Ints, device: torch.device) -> None:
        self.attended = False
        self._lengths, self._device, self.pieces = lengths, device, int(lengths.sum())
        self._rows = with_filler(np.arange(self.pieces))
        self._bins: dict[tuple[int, int | None], _Bins] = {}

    @property
    def positions(self) -> Tensor:
        return on_device(ranges(np.zeros_like(self._lengths), self._lengths)[self._rows], self._device)

    def pack(self, values: Tensor) -> Tensor:
        """[pieces, ...] -> [rows, ...], with the filler last"""
        return rows_of(values, self._rows)

    def attend(self, states: Tensor, dropout: float, scale: float | None, reach: int | None = None) -> Tensor:
        """[rows, query key value, heads, size] -> [rows, heads, size]. `reach` bounds the distance."""
        self.attended = True
        _, _, heads, size = states.shape
        scale = scale or size**-0.5
        if states.dtype == torch.bfloat16 and size % 8 == 0 and _has_flash(self._device):
            return self._flash(states, dropout, scale, reach)
        if (heads, reach) not in self._bins:
            self._bins[heads, reach] = _Bins(self._lengths, states, reach)
        return self._bins[heads, reach].attend(states, dropout, scale)

    @cached_property
    def _bounds(self) -> Tensor:
        """The filler is a sequence too, or its rows would be left as whatever the memory held."""
        return on_device(np.array([0, *np.cumsum(self._lengths), len(self._rows)], np.int32), self._device)

    def _flash(self, states: Tensor, dropout: float, scale: float, reach: int | None) -> Tensor:
        # The kernel behind `torch.nn.attention.varlen`, which offers no dropout.
        longest, side = max(int(self._lengths.max()), _ROW_MULTIPLE), reach - 1 if reach else None
        layout = (self._bounds, self._bounds, longest, longest)
        output: Tensor = torch.ops.aten._flash_attention_forward(
            *states.unbind(1),
            *layout,
            dropout,
            is_causal=False,
            return_debug_mask=False,
            scale=scale,
            window_size_left=side,
            window_size_right=side,
        )[0]
        return output


@cache
def _has_flash(device: torch.device) -> bool:
    built = device.type == "cuda" and torch.backends.cuda.is_flash_attention_available()
    return built and has_native_bf16(str(device))  # the kernel needs the same GPUs


class _Bins:
    """Attention as a few batched products. Short sequences share a bin, where a mask keeps them apart."""

    def __init__(self, lengths: Ints, states: Tensor, reach: int | None) -> None:
        rows, _, heads, _ = states.shape
        filler = int(lengths.sum())  # its first row, which pads the bins and stands for the other rows
        lengths = np.append(lengths, 1)
        owners = np.repeat(np.arange(len(lengths)), lengths)
        sizes = np.maximum(-(-lengths // _BIN_MULTIPLE) * _BIN_MULTIPLE, _SMALLEST_BIN)
        kinds = np.unique(sizes).tolist()
        groups = [_filled(lengths, np.flatnonzero(sizes == size), size, filler) for size in kinds]
        self._masks = [_mask(owners[group], reach, states) for group in groups]

        def moves(parts: int) -> tuple[Tensor, Tensor]:
            """From [rows, parts] to [parts, bins, size] for each group in turn, and back."""
            there = np.concatenate([np.add.outer(np.arange(parts), each * parts).ravel() for each in groups])
            back = np.empty((filler + 1) * parts, dtype=np.int64)
            back[there] = np.arange(len(there))
            back = back.reshape(-1, parts)[np.minimum(np.arange(rows), filler)].ravel()
            return on_device(there, states.device), on_device(back, states.device)

        self._inputs, self._outputs = moves(3 * heads), moves(heads)[::-1]

    def attend(self, states: Tensor, dropout: float, scale: float) -> Tensor:
        rows, _, heads, size = states.shape
        binned = _moved(states.reshape(-1, size), *self._inputs)
        parts = _split(binned, [3 * heads * mask[..., 0].numel() for mask in self._masks])
        outputs = [
            _attention(part.view(3, heads, *mask.shape[:2], size), mask, dropout, scale).reshape(-1, size)
            for part, mask in zip(parts, self._masks, strict=True)
        ]
        joined = torch.cat(outputs) if outputs[1:] else outputs[0]
        return _moved(joined, *self._outputs).view(rows, heads, size)


def _split(values: Tensor, sizes: Sequence[int]) -> Sequence[Tensor]:
    return values.split(list(sizes)) if sizes[1:] else [values]  # whose backward pass needs no copy


def _filled(lengths: Ints, members: Ints, size: int, padding: int) -> Ints:
    """[bins, size]: the row in each slot."""
    members = members[np.argsort(-lengths[members], kind="stable")]
    bins = batching.fill(members, lengths.tolist(), size)
    used = np.array([lengths[each].sum() for each in bins])
    slots = np.full(len(bins) * size, padding)
    slots[ranges(np.arange(len(bins)) * size, used)] = ranges(starts_of(lengths)[members], lengths[members])
    return slots.reshape(-1, size)


def _mask(owners: Ints, reach: int | None, like: Tensor) -> Tensor:
    """[bins, size, size], to add to the scores. Every slot sees itself, so no softmax is empty."""
    sequences = on_device(owners, like.device)
    apart = sequences[:, :, None] != sequences[:, None]
    if reach:
        steps = torch.arange(owners.shape[1], device=like.device)
        apart |= (steps[:, None] - steps).abs() >= reach
    return like.new_zeros(apart.shape).masked_fill_(apart, -math.inf)


def _attention(states: Tensor, mask: Tensor, dropout: float, scale: float) -> Tensor:
    """[3, heads, bins, slots, size]. On the CPU, torch's fused kernel is the slower one in bf16."""
    query, key, value = states.unbind()
    if value.is_cpu and mask.shape[1] <= _LARGEST_UNFUSED_BIN and (dropout or value.dtype == torch.bfloat16):
        return dropped(mask.add(query @ key.mT, alpha=scale).softmax(-1), dropout) @ value
    return functional.scaled_dot_product_attention(query, key, value, mask[None], dropout, scale=scale)


class _Moved(torch.autograd.Function):
    """`values[there]`, where only filler repeats. Its gradient is zero, so nothing needs adding up."""

    @staticmethod
    def forward(context: Any, values: Tensor, there: Tensor, back: Tensor) -> Tensor:
        context.save_for_backward(back)
        return values.index_select(0, there)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return gradient.contiguous().index_select(0, *context.saved_tensors), None, None


_moved: Callable[[Tensor, Tensor, Tensor], Tensor] = _Moved.apply
