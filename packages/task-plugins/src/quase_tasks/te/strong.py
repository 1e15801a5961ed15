"""The paper's entailment model: a linear layer over pooled vectors."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from quase_harness.data import Example
from quase_harness.encoding import Encoding
from quase_harness.models import TaskModel
from quase_harness.nn.ragged import rows_of


class PooledClassifier(TaskModel):
    """[first piece ; maximum ; mean]. Both arms pool every encoder alike, and padding takes no part."""

    def __init__(self, width: int, labels: Sequence[str]) -> None:
        super().__init__()
        self.labels = labels
        self.output = nn.Sequential(
            nn.LayerNorm(3 * width), nn.Dropout(0.1), nn.Linear(3 * width, len(labels))
        )

    def forward(self, encoding: Encoding) -> Tensor:
        pieces = encoding.pieces()
        first = rows_of(pieces.values, pieces.starts)
        mean = pieces.padded().sum(1) / pieces.mask().sum(1, keepdim=True)
        logits: Tensor = self.output(torch.cat([first, pieces.padded(-math.inf).amax(1), mean], dim=-1))
        return logits.float()  # [pairs, labels]

    def loss(self, encoding: Encoding, examples: Sequence[Example]) -> Tensor:
        logits = self(encoding)
        gold = [self.labels.index(example.target) for example in examples]
        return functional.cross_entropy(logits, torch.tensor(gold, device=logits.device))

    def predict(self, encoding: Encoding, examples: Sequence[Example]) -> list[str]:
        return [self.labels[best] for best in self(encoding).argmax(-1).tolist()]
