"""The biaffine scorers of Dozat and Manning (2018)."""

import torch
from torch import Tensor, nn

from quase_harness.nn.dropout import Dropout


def _projection(width: int, size: int, dropout: float) -> nn.Module:
    return nn.Sequential(nn.Linear(width, size), nn.LeakyReLU(0.1), Dropout(dropout))


class _TwoSided(nn.Module):
    def __init__(self, width: int, size: int, dropout: float) -> None:
        super().__init__()
        self.dependent, self.head = _projection(width, size, dropout), _projection(width, size, dropout)


class EdgeScorer(_TwoSided):
    """s(d, h) = d'Uh + u.d + v.h + b, for every pair."""

    def __init__(self, width: int, size: int, dropout: float) -> None:
        super().__init__(width, size, dropout)
        self.weight = nn.Parameter(torch.zeros(size + 1, size + 1))

    def forward(self, dependents: Tensor, heads: Tensor) -> Tensor:
        """Projected vectors of [sentences, n, size] and [sentences, m, size] -> [sentences, n, m]"""
        with torch.autocast(heads.device.type, enabled=False):
            dependents, heads = (
                nn.functional.pad(each.float(), (0, 1), value=1) for each in (dependents, heads)
            )
            return dependents @ self.weight @ heads.mT


class LabelFeatures(_TwoSided):
    """A linear layer on these is the diagonal scorer s_k(d, h) = d' diag(U_k) h + W_k [d ; h] + b_k."""

    def forward(self, dependents: Tensor, heads: Tensor) -> Tensor:
        """Projected vectors of [edges, size] each -> [edges, 3 * size]"""
        return torch.cat([dependents * heads, dependents, heads], dim=-1)
