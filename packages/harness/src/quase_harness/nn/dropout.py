"""Dropout whose mask is cheap on the CPU."""

import numpy as np
import torch
from torch import Tensor, nn


class Dropout(nn.Dropout):
    """Torch draws a CPU mask one number at a time, which takes longer than the matrix product
    before it. Here one 64-bit draw decides four elements. The seed comes from torch's generator.
    """

    def forward(self, input: Tensor) -> Tensor:
        if not (self.training and input.is_cpu and 0 < self.p < 1):
            return super().forward(input)
        bits = np.random.SFC64(int(torch.randint(2**62, ()))).random_raw(input.numel() // 4 + 1)
        kept = bits.view(np.uint16)[: input.numel()] >= int(self.p * 2**16)
        mask = torch.from_numpy(kept.view(np.uint8)).view(input.shape).to(input.dtype)
        return input * mask.mul_(1 / (1 - self.p))
