"""BiDAF's attention flow (Seo et al. 2017)."""

import math

import torch
from torch import nn

from quase_harness.nn.ragged import Ragged


class AttentionFlow(nn.Module):
    """Enriches X with Y.

    A[i, j] = u.X_i + v.Y_j + w.(X_i * Y_j), and G_i = [X_i ; c_i ; X_i * c_i ; X_i * g].
    A bias in A would cancel in both softmaxes. Padding takes no part.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.u, self.v, self.w = (nn.Parameter(0.02 * torch.randn(width)) for _ in range(3))

    def forward(self, enriched: Ragged, other: Ragged) -> Ragged:
        """One Y for each X: [rows, d] -> [rows, 4d]"""
        # These products are small and change shape with every batch, which makes bf16 the slower choice.
        with torch.autocast(enriched.values.device.type, enabled=False):
            x, y = enriched.padded().float(), other.padded().float()  # [pairs, m, d], [pairs, n, d]
            a = (x * self.w + self.v) @ y.mT + (x @ self.u)[..., None]  # [pairs, m, n]
            a = a.masked_fill(~other.mask()[:, None], -math.inf)
            c = a.softmax(-1) @ y  # what each row of X finds in Y
            g = a.amax(-1).masked_fill(~enriched.mask(), -math.inf).softmax(-1)[:, None] @ x  # [pairs, 1, d]
        c, xg = (Ragged.from_padded(each, enriched.lengths).values for each in (c, x * g))
        return enriched.map(lambda rows: torch.cat([rows, c, rows * c, xg], dim=-1))
