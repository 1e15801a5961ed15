"""The entailment models."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from quase_harness.data import Example
from quase_harness.encoding import Encoding
from quase_harness.nn.dropout import Dropout
from quase_harness.nn.ragged import rows_of
from quase_harness.nn.recurrent import BiLSTM
from quase_tasks.shared.classification import ExampleClassifier
from quase_tasks.shared.layers import Classifier, normalised
from quase_tasks.te import TESettings


class PairBiLSTM(ExampleClassifier):
    """One BiLSTM, max-pooled over premise and over hypothesis: [p ; h ; |p - h| ; p * h]."""

    def __init__(self, width: int, labels: Sequence[str], settings: TESettings) -> None:
        super().__init__()
        hidden = settings.hidden
        self.words, self.lstm = normalised(width, settings.dropout), BiLSTM(width, hidden)
        self.hidden = nn.Sequential(Dropout(settings.dropout), nn.Linear(8 * hidden, hidden), nn.ReLU())
        self.classifier = Classifier(hidden, labels)

    def forward(self, encoding: Encoding, examples: Sequence[Example]) -> Tensor:
        p, h = (self.lstm(encoding.words(segment).map(self.words)).maximum() for segment in (0, 1))
        vectors: Tensor = self.hidden(torch.cat([p, h, (p - h).abs(), p * h], dim=-1))
        return vectors


class PooledClassifier(ExampleClassifier):
    """[first piece ; maximum ; mean]. Both arms pool every encoder alike, and padding takes no part."""

    def __init__(self, width: int, labels: Sequence[str], settings: TESettings) -> None:
        super().__init__()
        self.norm, self.classifier = normalised(3 * width, settings.dropout), Classifier(3 * width, labels)

    def forward(self, encoding: Encoding, examples: Sequence[Example]) -> Tensor:
        pieces = encoding.pieces()
        first = rows_of(pieces.values, pieces.starts)
        vectors: Tensor = self.norm(torch.cat([first, pieces.maximum(), pieces.mean()], dim=-1))
        return vectors
