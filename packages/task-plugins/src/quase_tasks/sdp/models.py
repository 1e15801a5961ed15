"""The graph parser of Dozat and Manning (2018). The simple and the strong model differ only in size."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from quase_harness.data import Example
from quase_harness.encoding import Encoding
from quase_harness.models import TaskModel
from quase_harness.nn.biaffine import EdgeScorer, LabelFeatures
from quase_harness.nn.ragged import Ints, Ragged, rows_of
from quase_harness.nn.recurrent import StackedBiLSTM
from quase_tasks.sdp import SDPSettings
from quase_tasks.sdp.metric import Edge
from quase_tasks.shared.layers import Classifier, normalised

_MOST_HEADS = 16  # of one word; bounds the memory that a long sentence takes
_RARELY = 0.01


class BiaffineParser(TaskModel):
    """A learned vector stands for the root, whose edges are the tops."""

    attachment: Tensor

    def __init__(self, width: int, labels: Sequence[str], settings: SDPSettings) -> None:
        super().__init__()
        states, self._label_weight = 2 * settings.hidden, settings.label_weight
        self.words = normalised(width, settings.dropout)
        self.lstm = StackedBiLSTM(width, settings.hidden, settings.layers, settings.dropout)
        # Beyond the paper: with few labels a deep LSTM learns late, so the scorers also see its input.
        self.shortcut = nn.Linear(width, states)
        self.root = nn.Parameter(torch.randn(states))
        self.edges = EdgeScorer(states, settings.projection, settings.dropout)
        self.label_features = LabelFeatures(states, settings.projection, settings.dropout)
        self.classifier = Classifier(3 * settings.projection, labels)
        self.register_buffer("attachment", torch.zeros(2))  # training words with no head, and all of them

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

    def _label_features(self, dependents: Ragged, heads: Ragged, edges: Ints) -> Tensor:
        """`edges` is [3, edges]: sentence, dependent, and head with the root as 0."""
        features: Tensor = self.label_features(
            rows_of(self.label_features.dependent(dependents.values), dependents.starts[edges[0]] + edges[1]),
            rows_of(self.label_features.head(heads.values), heads.starts[edges[0]] + edges[2]),
        )
        return features

    def loss(self, encoding: Encoding, examples: Sequence[Example]) -> Tensor:
        dependents, heads, scores = self(encoding)
        gold = [(at, word, head + 1) for at, each in enumerate(examples) for head, word, _ in each.target]
        edges, words = np.array(gold, dtype=np.int64).reshape(-1, 3).T, len(dependents.values)
        self.attachment += self.attachment.new_tensor([words - len({edge[:2] for edge in gold}), words])

        present = torch.zeros_like(scores)
        present[tuple(torch.as_tensor(edges))] = 1
        real = dependents.mask()[:, :, None] & heads.mask()[:, None]
        edge_loss = functional.binary_cross_entropy_with_logits(
            scores, present, real.float(), reduction="sum"
        )
        labels = [label for each in examples for _, _, label in each.target]
        label_loss = self.classifier.loss(self._label_features(dependents, heads, edges), labels)
        # The two means, scaled to a loss for each word: a mean over pairs would drown in Adam's epsilon.
        pairs = int((dependents.lengths * heads.lengths).sum())
        total: Tensor = (edge_loss + self._label_weight * pairs * label_loss) / words
        return total

    def predict(self, encoding: Encoding, examples: Sequence[Example]) -> list[list[Edge]]:
        dependents, heads, scores = self(encoding)
        scores = scores.masked_fill(~heads.mask()[:, None], -math.inf)
        scores.diagonal(1, 1, 2).fill_(-math.inf)  # no word is its own head
        best, where = scores.topk(min(_MOST_HEADS, scores.shape[-1]))
        kept = best > 0
        # Where nearly every training word has a head, as in UD, each word keeps its best one.
        kept[..., 0] |= self.attachment[0] < _RARELY * self.attachment[1]
        sentence, word, rank = (kept & dependents.mask()[:, :, None]).nonzero().T
        edges = torch.stack([sentence, word, where[sentence, word, rank]]).cpu().numpy()
        labels = self.classifier.decode(self._label_features(dependents, heads, edges))
        graphs: list[list[Edge]] = [[] for _ in examples]
        for (at, dependent, head), label in zip(edges.T.tolist(), labels, strict=True):
            graphs[at].append((head - 1, dependent, label))
        return [sorted(graph) for graph in graphs]
