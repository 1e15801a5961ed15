"""BiDAF's attention flow (Seo et al. 2017) with the roles swapped: it enriches the question."""

import math

import torch
from torch import nn

from quase_harness.nn.dropout import Dropout
from quase_harness.nn.ragged import Ragged


class AttentionFlow(nn.Module):
    """A[i, j] = u.Q_i + v.S_j + w.(Q_i * S_j), and G_i = [Q_i ; c_i ; Q_i * c_i ; Q_i * g].

    The release adds a bias to A, which cancels in both softmaxes.
    """

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.u, self.v, self.w = (nn.Parameter(0.02 * torch.randn(width)) for _ in range(3))
        projection = nn.Linear(4 * width, width)
        nn.init.normal_(projection.weight, std=0.02)
        nn.init.zeros_(projection.bias)
        self.project = nn.Sequential(projection, nn.Tanh(), nn.LayerNorm(width), Dropout(dropout))

    def forward(self, questions: Ragged, sentences: Ragged) -> Ragged:
        """One sentence for each question; the result has the questions' shape."""
        # These products are small and change shape with every batch, which makes bf16 the slower choice.
        with torch.autocast(questions.values.device.type, enabled=False):
            q, s = questions.padded().float(), sentences.padded().float()  # [pairs, m, d], [pairs, n, d]
            a = (q * self.w + self.v) @ s.mT + (q @ self.u)[..., None]  # [pairs, m, n]
            a = a.masked_fill(~sentences.mask()[:, None], -math.inf)
            c = a.softmax(-1) @ s  # what each question piece finds in the sentence
            g = a.amax(-1).masked_fill(~questions.mask(), -math.inf).softmax(-1)[:, None] @ q  # [pairs, 1, d]
        c, qg = (Ragged.from_padded(each, questions.lengths).values for each in (c, q * g))
        q = questions.values
        return Ragged(self.project(torch.cat([q, c, q * c, qg], dim=-1)), questions.lengths)
