"""LSTMs over ragged sequences."""

import numpy as np
import torch
from torch import Tensor, nn

from quase_harness.nn.dropout import Dropout
from quase_harness.nn.ragged import Ints, Ragged, ranges, rows_of

_PADDING_ON_CPU, _PADDING_ON_GPU = 1.5, 10  # the most, as a multiple of the words
_SHORT = 16


def recur(lstm: nn.LSTM, words: Ragged, *, leftward: bool = False) -> Tensor:
    """One direction, with the padding after the words, where it can affect nothing.

    This gives what packed sequences give, in the fused kernels that packing rules out on the CPU.
    """
    device = words.values.device.type
    outputs, order = [], []
    # A layer this small, whose shape changes with every batch, gains little from bf16.
    with torch.autocast(device, enabled=False):
        for group in _groups(words.lengths, _PADDING_ON_CPU if device == "cpu" else _PADDING_ON_GPU):
            starts, lengths = words.starts[group], words.lengths[group]
            index = ranges(starts, lengths)
            order.append(np.repeat(2 * starts + lengths - 1, lengths) - index if leftward else index)
            padded = Ragged(rows_of(words.values, order[-1]).float(), lengths).padded()
            outputs.append(Ragged.from_padded(lstm(padded)[0], lengths).values)
    return rows_of(torch.cat(outputs), np.argsort(np.concatenate(order)))


def _groups(lengths: Ints, allowed: float) -> list[Ints]:
    """Sequences that are padded together: all, unless a few long ones would make that wasteful."""
    if len(lengths) * lengths.max() <= allowed * lengths.sum():
        return [np.arange(len(lengths))]
    sizes = np.ceil(np.log2(np.maximum(lengths, _SHORT)))
    return [np.flatnonzero(sizes == size) for size in np.unique(sizes)]


class BiLSTM(nn.Module):
    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(width, hidden, batch_first=True)
        self.leftward = nn.LSTM(width, hidden, batch_first=True)

    def forward(self, words: Ragged) -> Ragged:
        """[words, width] -> [words, 2 * hidden]"""
        both = [recur(self.rightward, words), recur(self.leftward, words, leftward=True)]
        return Ragged(torch.cat(both, dim=-1), words.lengths)


class StackedBiLSTM(nn.Module):
    """With dropout after every layer."""

    def __init__(self, width: int, hidden: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.ModuleList(BiLSTM(2 * hidden if n else width, hidden) for n in range(layers))
        self.dropout = Dropout(dropout)

    def forward(self, words: Ragged) -> Ragged:
        for layer in self.layers:
            words = layer(words).map(self.dropout)
        return words


class HighwayLSTM(nn.Module):
    """Layers of alternating direction, each mixed with its input by a gate (He et al. 2017).

    The gate and the dropout act on a layer's output, not inside its recurrence, so it stays fused.
    """

    def __init__(self, width: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.LSTM(width, width, batch_first=True) for _ in range(layers))
        self.gates = nn.ModuleList(nn.Linear(2 * width, width) for _ in range(layers))
        self.dropout = Dropout(dropout)
        for name, parameter in self.gates.named_parameters():
            if name.endswith("bias"):
                nn.init.constant_(parameter, -2)  # a deep stack starts by passing its input on

    def forward(self, words: Ragged) -> Ragged:
        """[words, width] -> [words, width]"""
        for depth, (lstm, gate) in enumerate(zip(self.layers, self.gates, strict=True)):
            assert isinstance(lstm, nn.LSTM)
            below, states = words.values.float(), self.dropout(recur(lstm, words, leftward=depth % 2 == 1))
            share = gate(torch.cat([below, states], dim=-1)).float().sigmoid()
            words = Ragged(torch.lerp(below, states, share), words.lengths)
        return words
