"""A second way to answer, for pre-training alone, which leaves all the work to h(S).

The interaction layer is strong enough to answer from vectors that have learned little. The pointer is
not: it finds the sentence's words that the question repeats, and goes from their vectors to the
answer's by a bilinear score. The question is never encoded. Its pieces only say which link to follow.
"""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from quase_encoders.alignment import Row
from quase_encoders.qa_model import Pair, numbered
from quase_harness.nn.ragged import Ragged, on_device, rows_of

_INNER = 256
_LEAST_COSINE = 0.3  # of two pieces' embeddings, for one to stand for the other, as "sell" for "sold"


class Pointer(nn.Module):
    _table: Tensor
    _rarity: Tensor

    def __init__(self, width: int, embeddings: Tensor, pairs: Sequence[Pair]) -> None:
        super().__init__()
        table = functional.normalize(embeddings.detach() - embeddings.detach().mean(0), dim=-1)
        counts = np.bincount(np.concatenate([pair.question for pair in pairs]), minlength=len(table))
        self.register_buffer("_table", table, persistent=False)  # [vocabulary, size]
        self.register_buffer("_rarity", torch.from_numpy(counts).clamp(min=1) ** -0.5, persistent=False)
        self.norm = nn.LayerNorm(width)
        self.link = nn.Sequential(
            nn.Linear(4 * table.shape[1], _INNER), nn.GELU(), nn.Linear(_INNER, 4 * _INNER)
        )
        self.anchor, self.query = nn.Linear(width, 2 * _INNER), nn.Linear(2 * _INNER, _INNER)
        self.key = nn.Linear(width, _INNER)

    def forward(self, pairs: Sequence[Pair], rows: Sequence[Row], states: Ragged) -> Tensor:
        """Start and end logits, [pairs, longest, 2], from the backbone's vectors for s-QuASE's `rows`."""
        distinct, owners = numbered(pairs)
        lengths = np.array([len(each.ids) for each in distinct])
        passages = states.cut(states.starts[: len(distinct)] + rows[0].starts[0], lengths).map(self.norm)
        gate, shift = self.link(self._gist(pairs)).float().chunk(2, dim=-1)
        anchors = self.anchoring(pairs)[:, None] @ passages.map(self.anchor).take(owners).padded()
        queries = self.query(functional.gelu(anchors[:, 0].float() * (1 + gate) + shift))  # [pairs, inner]
        keys = passages.map(self.key).take(owners)
        logits = (keys.values.float() * rows_of(queries.float(), keys.owners)).unflatten(1, (2, -1)).sum(-1)
        return Ragged(logits / math.sqrt(_INNER / 4), keys.lengths).padded(-math.inf)

    def _gist(self, pairs: Sequence[Pair]) -> Tensor:
        """[the mean piece ; the first two ; the last but one], which hold wh-word, voice and preposition."""
        questions = self._ids([pair.question for pair in pairs])
        pieces = questions.map(lambda ids: self._table[ids] * math.sqrt(self._table.shape[1]))
        last = questions.lengths - 1
        places = (0, last.clip(max=1), (last - 1).clip(min=0))
        return torch.cat(
            [2 * pieces.mean(), *(rows_of(pieces.values, pieces.starts + at) for at in places)], -1
        )

    def anchoring(self, pairs: Sequence[Pair]) -> Tensor:
        """[pairs, longest]: weights on the pieces that are like the question's, above all its rare ones."""
        questions = self._ids([pair.question for pair in pairs])
        asked = questions.map(self._table.__getitem__).padded()
        said = self._ids([pair.passage.ids for pair in pairs]).map(self._table.__getitem__).padded()
        alike = ((asked @ said.mT).float() - _LEAST_COSINE).relu()  # [pairs, question, passage]
        weights = (alike * questions.map(self._rarity.__getitem__).padded()[..., None]).amax(1)
        return functional.normalize(weights, p=1, dim=-1)

    def _ids(self, texts: Sequence[np.ndarray]) -> Ragged:
        return Ragged(
            on_device(np.concatenate(texts), self._table.device).long(), np.array(list(map(len, texts)))
        )
