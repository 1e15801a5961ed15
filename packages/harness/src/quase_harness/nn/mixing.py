"""From an encoder's layers to one vector a piece."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from quase_harness.settings import Layers


def select_layers(states: Sequence[Tensor], layers: Layers) -> Tensor:
    """Layers of [pieces, width] -> [pieces, width], or [pieces, layers, width] for a learned mix."""
    if layers == "learned":
        return torch.stack(list(states), dim=1)
    chosen = states[-1:] if layers == "top" else states[len(states) // 3 :]
    return sum(chosen[1:], chosen[0].float()) / len(chosen)


class ScalarMix(nn.Module):
    """gamma * sum_l softmax(a)_l H_l (Peters et al. 2018), as QuASE's strong models use it."""

    def __init__(self, depth: int) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.zeros(depth))
        self.gamma = nn.Parameter(torch.ones(()))

    def forward(self, states: Tensor) -> Tensor:
        """[pieces, layers, width] -> [pieces, width]"""
        return (states * (self.gamma * self.weights.softmax(0))[:, None]).sum(1)
