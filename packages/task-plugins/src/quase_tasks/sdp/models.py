"""The graph parser of Dozat and Manning (2018). The simple and the strong model differ only in size."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from quase_harness.data import Example
from quase_harness.encoding import Encoding
from quase_harness.nn.ragged import on_device
from quase_tasks.sdp import SDPSettings
from quase_tasks.sdp.metric import Edge
from quase_tasks.shared.heads import HeadScorer

_MOST_HEADS = 16  # of one word; bounds the memory that a long sentence takes
_RARELY = 0.01


class BiaffineParser(HeadScorer):
    """The root's edges are the tops."""

    attachment: Tensor

    def __init__(self, width: int, labels: Sequence[str], settings: SDPSettings) -> None:
        super().__init__(width, labels, settings)
        self._label_weight = settings.label_weight
        self.register_buffer("attachment", torch.zeros(2))  # training words with no head, and all of them

    def loss(self, encoding: Encoding, examples: Sequence[Example]) -> Tensor:
        dependents, heads, scores = self(encoding)
        gold = [(at, word, head + 1) for at, each in enumerate(examples) for head, word, _ in each.target]
        edges, words = np.array(gold, dtype=np.int64).reshape(-1, 3).T, len(dependents.values)
        self.attachment += on_device([words - len({edge[:2] for edge in gold}), words], scores.device)

        present = torch.zeros_like(scores)
        present[tuple(on_device(edges, scores.device))] = scores.new_ones(())
        real = dependents.mask()[:, :, None] & heads.mask()[:, None]
        edge_loss = functional.binary_cross_entropy_with_logits(
            scores, present, real.float(), reduction="sum"
        )
        labels = [label for each in examples for _, _, label in each.target]
        label_loss = self.classifier.loss(self.edge_features(dependents, heads, edges), labels)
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
        labels = self.classifier.decode(self.edge_features(dependents, heads, edges))
        graphs: list[list[Edge]] = [[] for _ in examples]
        for (at, dependent, head), label in zip(edges.T.tolist(), labels, strict=True):
            graphs[at].append((head - 1, dependent, label))
        return [sorted(graph) for graph in graphs]
