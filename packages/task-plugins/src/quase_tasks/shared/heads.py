"""The biaffine network under both dependency parsers: that of graphs and that of trees."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from quase_harness.encoding import Encoding
from quase_harness.models import TaskModel
from quase_harness.nn.biaffine import EdgeScorer, LabelFeatures
from quase_harness.nn.ragged import Ints, Ragged, rows_of
from quase_harness.nn.recurrent import StackedBiLSTM
from quase_tasks.shared.layers import Classifier, normalised
from quase_tasks.shared.task import BiaffineSettings


class HeadScorer(TaskModel):
    """A learned vector stands for the root."""

    def __init__(self, width: int, labels: Sequence[str], settings: BiaffineSettings) -> None:
        super().__init__()
        states = 2 * settings.hidden
        self.words = normalised(width, settings.dropout)
        self.lstm = StackedBiLSTM(width, settings.hidden, settings.layers, settings.dropout)
        # Beyond the paper: with few labels a deep LSTM learns late, so the scorers also see its input.
        self.shortcut = nn.Linear(width, states)
        self.root = nn.Parameter(torch.randn(states))
        self.edges = EdgeScorer(states, settings.projection, settings.dropout)
        self.label_features = LabelFeatures(states, settings.projection, settings.dropout)
        self.classifier = Classifier(3 * settings.projection, labels)

    def forward(self, encoding: Encoding) -> tuple[Ragged, Ragged, Tensor]:
        """The states of dependents and of heads, and edge scores of [sentences, words, 1 + words]."""
        words = encoding.words().map(self.words)
        dependents = self.lstm(words).map(self.shortcut(words.values).float().add)
        count = len(words.lengths)
        heads = Ragged(self.root.expand(count, -1), np.ones(count, dtype=np.int64)).joined(dependents)
        scores = self.edges(
            dependents.map(self.edges.dependent).padded(), heads.map(self.edges.head).padded()
        )
        return dependents, heads, scores

    def edge_features(self, dependents: Ragged, heads: Ragged, edges: Ints) -> Tensor:
        """`edges` is [3, edges]: sentence, dependent, and head with the root as 0."""
        features: Tensor = self.label_features(
            rows_of(self.label_features.dependent(dependents.values), dependents.starts[edges[0]] + edges[1]),
            rows_of(self.label_features.head(heads.values), heads.starts[edges[0]] + edges[2]),
        )
        return features
