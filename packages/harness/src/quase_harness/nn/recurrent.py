"""A bidirectional LSTM over ragged sequences."""

import numpy as np
import torch
from torch import nn

from quase_harness.nn.ragged import Ragged, ranges, rows_of


class BiLSTM(nn.Module):
    """Each direction runs on its own, with the padding after the words, where it can affect nothing.

    This gives what packed sequences give, in the fused kernels that packing rules out on the CPU.
    """

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(width, hidden, batch_first=True)
        self.leftward = nn.LSTM(width, hidden, batch_first=True)

    def forward(self, words: Ragged) -> Ragged:
        """[words, width] -> [words, 2 * hidden]"""
        starts, lengths = words.starts, words.lengths
        mirror = np.repeat(2 * starts + lengths - 1, lengths) - ranges(starts, lengths)

        def run(lstm: nn.LSTM, values: torch.Tensor) -> torch.Tensor:
            return Ragged.from_padded(lstm(Ragged(values, lengths).padded())[0], lengths).values

        # A layer this small, whose shape changes with every batch, gains little from bf16.
        with torch.autocast(words.values.device.type, enabled=False):
            values = words.values.float()
            rightward = run(self.rightward, values)
            leftward = rows_of(run(self.leftward, rows_of(values, mirror)), mirror)
        return Ragged(torch.cat([rightward, leftward], dim=-1), lengths)
