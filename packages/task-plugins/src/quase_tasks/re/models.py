"""The relation classifiers. Each word is told how far it lies from each nominal."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from quase_harness.data import Example
from quase_harness.encoding import Encoding
from quase_harness.errors import UsageError
from quase_harness.nn.dropout import Dropout
from quase_harness.nn.ragged import Ints, Ragged, ranges, rows_of
from quase_harness.nn.recurrent import StackedBiLSTM
from quase_tasks.re import RESettings
from quase_tasks.shared.classification import ExampleClassifier
from quase_tasks.shared.layers import Classifier, normalised

_FARTHEST = 100
_FILTER_WIDTH = 5


class Positioned(nn.Module):
    """[word ; its distance from e1 ; its distance from e2], both distances from one table."""

    def __init__(self, width: int, settings: RESettings) -> None:
        super().__init__()
        self.width = width + 2 * settings.position
        self.words = normalised(width, settings.dropout)
        self.distances = nn.Embedding(2 * _FARTHEST + 1, settings.position)

    def forward(self, encoding: Encoding, examples: Sequence[Example]) -> tuple[Ragged, Ints]:
        """Also the nominals' spans, [sentences, 2, 2]."""
        words = encoding.words().map(self.words)
        if any(np.shape(example.given) != (2, 2) for example in examples):
            raise UsageError("An RE example needs `given`: the spans of its two nominals among its words.")
        spans = np.array([example.given for example in examples], dtype=np.int64)
        at, own = ranges(np.zeros_like(words.lengths), words.lengths)[:, None], spans[words.owners]
        distances = (at - at.clip(own[..., 0], own[..., 1] - 1)).clip(-_FARTHEST, _FARTHEST)  # [words, 2]
        places = rows_of(self.distances.weight, distances.ravel() + _FARTHEST).view(len(at), -1)
        return words.map(lambda vectors: torch.cat([vectors, places], dim=-1)), spans


class RelationCNN(ExampleClassifier):
    def __init__(self, width: int, labels: Sequence[str], settings: RESettings) -> None:
        super().__init__()
        self.words = Positioned(width, settings)
        self.convolution = nn.Conv1d(self.words.width, settings.hidden, _FILTER_WIDTH, padding="same")
        self.hidden = nn.Sequential(
            nn.Linear(settings.hidden, settings.hidden), nn.Tanh(), Dropout(settings.dropout)
        )
        self.classifier = Classifier(settings.hidden, labels)

    def forward(self, encoding: Encoding, examples: Sequence[Example]) -> Tensor:
        words, _ = self.words(encoding, examples)
        features = Ragged.from_padded(self.convolution(words.padded().mT).mT.relu(), words.lengths)
        vectors: Tensor = self.hidden(features.maximum())
        return vectors


class AttentionBiLSTM(ExampleClassifier):
    """Zhou et al. 2016: states weighted by softmax(w.tanh(H)).

    Beyond the paper, the nominals' mean states join that sum.
    """

    def __init__(self, width: int, labels: Sequence[str], settings: RESettings) -> None:
        super().__init__()
        self.words = Positioned(width, settings)
        self.lstm = StackedBiLSTM(self.words.width, settings.hidden, 1, settings.dropout)
        self.attention = nn.Linear(2 * settings.hidden, 1, bias=False)
        self.classifier = Classifier(6 * settings.hidden, labels)

    def forward(self, encoding: Encoding, examples: Sequence[Example]) -> Tensor:
        words, spans = self.words(encoding, examples)
        states = self.lstm(words)
        starts, ends = (spans + states.starts[:, None, None]).reshape(-1, 2).T
        nominals = states.cut(starts, ends - starts).mean().view(len(spans), -1)
        return torch.cat([states.attended(self.attention(states.values.tanh())), nominals], dim=-1)
