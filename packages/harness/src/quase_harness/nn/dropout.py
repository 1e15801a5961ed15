"""Dropout whose mask is cheap on the CPU."""

from functools import lru_cache

import numpy as np
import torch
from torch import Tensor, nn

_OFFSETS = 2**20


class Dropout(nn.Dropout):
    def forward(self, input: Tensor) -> Tensor:
        return dropped(input, self.p) if self.training else input


def dropped(values: Tensor, rate: float) -> Tensor:
    """Torch draws a CPU mask one number at a time, which takes longer than the matrix product before it.

    Here a mask is a stretch of one long random sequence, from an offset that torch's generator draws.
    """
    if not (values.is_cpu and 0 < rate < 1):
        return nn.functional.dropout(values, rate)
    start, count = int(torch.randint(_OFFSETS, ())), values.numel()
    sequence = _sequence(rate, values.dtype, 2 ** (count + _OFFSETS).bit_length())
    return values * sequence[start : start + count].view(values.shape)


@lru_cache(maxsize=16)
def _sequence(rate: float, dtype: torch.dtype, length: int) -> Tensor:
    """A longer one begins with a shorter one."""
    kept = np.random.default_rng(0).random(length, dtype=np.float32) >= rate
    return torch.from_numpy(kept).to(dtype).mul_(1 / (1 - rate))
