"""The end-to-end resolver of Lee et al. (2017). The simple and the strong model differ only in size.

Departures, which make it several times cheaper and let it learn from few documents:
- A span's vector is a projection of the paper's [first ; last ; attended words ; width].
- A bilinear score picks each span's candidate antecedents (Lee et al. 2018), not mere distance.
- Mention scores have a loss of their own, and a span may stand alone as a singleton.
- There are no speaker or genre features.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from quase_harness.data import Example
from quase_harness.encoding import Encoding
from quase_harness.models import TaskModel
from quase_harness.nn.dropout import Dropout
from quase_harness.nn.ragged import Ints, Ragged, on_device, rows_of
from quase_harness.nn.recurrent import StackedBiLSTM
from quase_tasks.coref import CorefSettings
from quase_tasks.shared.layers import WordsWithSpelling
from quase_tasks.shared.layouts import Span

_DISTANCES = (1, 2, 3, 4, 5, 8, 16, 32, 64)  # where the buckets begin
_MENTIONS_PER_PASS = 1000
_FARTHEST = 4000  # candidates before a pass: about 10,000 words. A novel would else cost by the square
_MOST_ATTENTION = 15  # bounds a word's attention score, whose exponential is summed


def _scorer(width: int, hidden: int, dropout: float, outputs: int = 1) -> nn.Sequential:
    """Its first layer is the caller's to apply, where that is cheaper in parts."""
    first = [nn.Linear(width, hidden)] if width else []
    return nn.Sequential(
        *first, nn.ReLU(), Dropout(dropout), nn.Linear(hidden, hidden), nn.ReLU(), nn.Linear(hidden, outputs)
    )


class SpanVectors(nn.Module):
    def __init__(self, width: int, settings: CorefSettings) -> None:
        super().__init__()
        size, self._widest = settings.projection, settings.max_width
        self.words = WordsWithSpelling(width, filters=100, size=5, dropout=settings.input_dropout)
        self.lstm = StackedBiLSTM(self.words.width, settings.hidden, 1, settings.dropout)
        self.ends = nn.Linear(2 * settings.hidden, 2 * size)
        self.content, self.attention = nn.Linear(self.words.width, size), nn.Linear(2 * settings.hidden, 1)
        self.widths = nn.Parameter(0.1 * torch.randn(self._widest, size))

    def forward(self, words: Tensor, sentences: Ints) -> tuple[Tensor, Ints]:
        """The vector of each span within a sentence, and the spans, [spans, 2], in the order of the text."""
        states = self.lstm(Ragged(words, sentences)).values
        first, last = self.ends(states).float().chunk(2, dim=-1)
        weights = self.attention(states).float().clamp(-_MOST_ATTENTION, _MOST_ATTENTION).exp()
        weighted = torch.cat([weights * self.content(words), weights], dim=-1)  # [words, size + 1]

        # Each width adds one word to the sums of the width before it.
        room = np.repeat(np.cumsum(sentences), sentences) - np.arange(len(words))
        vectors, spans, sums = [], [], weighted
        for more in range(min(self._widest, int(room.max()))):
            sums = sums[:-1] + weighted[more:] if more else sums
            starts = np.flatnonzero(room > more)
            whole = first[: len(sums)] + last[more:] + sums[:, :-1] / sums[:, -1:] + self.widths[more]
            vectors.append(rows_of(whole, starts))
            spans.append(np.stack([starts, starts + more + 1], axis=1))
        return torch.cat(vectors), np.concatenate(spans)


class SpanRanker(TaskModel):
    def __init__(self, width: int, settings: CorefSettings) -> None:
        super().__init__()
        size, hidden, self._settings = settings.projection, settings.scorer, settings
        self.spans = SpanVectors(width, settings)
        self.mention = _scorer(size, hidden, settings.dropout, outputs=2)  # is it one? is it a singleton?
        self.dropout = Dropout(settings.dropout)
        self.coarse = nn.Linear(size, size)
        self.coarse_distance = nn.Parameter(-0.3 * torch.arange(len(_DISTANCES) + 1.0))
        # The link scorer's first layer, over [g_i ; g_j ; g_i * g_j ; distance], in its parts.
        self.sides, self.product = nn.Linear(size, 2 * hidden), nn.Linear(size, hidden, bias=False)
        self.distance = nn.Parameter(0.1 * torch.randn(len(_DISTANCES) + 1, hidden))
        self.link = _scorer(0, hidden, settings.dropout)

    def _documents(
        self, encoding: Encoding, examples: Sequence[Example]
    ) -> Iterator[tuple[Tensor, Ints, Tensor, Ints]]:
        """All spans' vectors, positions and scores, and the best of them in the order of the text."""
        words = self.spans.words(encoding, examples)
        for example, part in zip(examples, words.values.split(words.lengths.tolist()), strict=True):
            vectors, spans = self.spans(part, np.array(example.given or [len(part)]))
            scores = self.mention(vectors).float()  # [spans, 2]
            count = min(math.ceil(self._settings.spans_per_word * len(part)), len(spans))
            kept = scores[:, 0].topk(count).indices.cpu().numpy()
            yield vectors, spans, scores, kept[np.lexsort(spans[kept].T[::-1])]

    def _links(self, vectors: Tensor, mention: Tensor) -> tuple[Tensor, Tensor]:
        """Scores of [mentions, 1 + candidates], the first for no antecedent, and the candidates."""
        vectors = self.dropout(vectors)
        own, other = self.sides(vectors).chunk(2, dim=-1)
        numbers = torch.arange(len(vectors), device=vectors.device)
        scores, candidates = [], []
        for start in range(0, len(vectors), _MENTIONS_PER_PASS):
            end, first = start + _MENTIONS_PER_PASS, max(0, start - _FARTHEST)
            rows, earlier = slice(start, end), slice(first, end)
            some = vectors[rows]
            distances = numbers[rows, None] - numbers[earlier]
            buckets = torch.bucketize(distances, on_device(_DISTANCES, vectors.device), right=True)
            coarse = (self.coarse(some) @ vectors[earlier].T).float() / math.sqrt(vectors.shape[1])
            coarse = coarse + mention[rows, None] + mention[earlier] + _picked(self.coarse_distance, buckets)
            coarse, chosen = coarse.masked_fill(buckets == 0, -math.inf).topk(
                min(self._settings.antecedents, len(vectors), _MENTIONS_PER_PASS)
            )
            buckets, chosen = buckets.gather(1, chosen), chosen + first
            hidden = (
                self.product(some[:, None] * _picked(vectors, chosen))
                + own[rows, None]
                + _picked(other, chosen)
            )
            scores.append(coarse + self.link(hidden + _picked(self.distance, buckets))[..., 0])
            candidates.append(chosen)
        return functional.pad(torch.cat(scores), (1, 0)), torch.cat(candidates)

    def loss(self, encoding: Encoding, examples: Sequence[Example]) -> Tensor:
        """The marginal likelihood of the right antecedents, and the mention losses, for each kept span."""
        losses = []
        for example, (vectors, spans, scores, kept) in zip(
            examples, self._documents(encoding, examples), strict=True
        ):
            owners = {(start, end): at for at, cluster in enumerate(example.target) for start, end in cluster}
            numbers = np.array([owners.get((start, end), -1) for start, end in spans.tolist()])
            alone = np.array([len(cluster) == 1 for cluster in example.target] + [False])[numbers]
            is_mention = scores.new_tensor(np.stack([numbers >= 0, alone], axis=1))
            detection = functional.binary_cross_entropy_with_logits(scores, is_mention, reduction="sum")

            links, candidates = self._links(rows_of(vectors, kept), rows_of(scores[:, 0], kept))
            cluster = on_device(numbers[kept], links.device)
            right = (
                (cluster[candidates] == cluster[:, None]) & (cluster[:, None] >= 0) & links[:, 1:].isfinite()
            )
            right = torch.cat([~right.any(1, keepdim=True), right], dim=1)
            linking = links.logsumexp(1) - links.masked_fill(~right, -math.inf).logsumexp(1)
            losses.append((linking.sum() + detection) / len(kept))
        return torch.stack(losses).mean()

    def predict(self, encoding: Encoding, examples: Sequence[Example]) -> list[list[list[Span]]]:
        predictions = []
        for vectors, spans, scores, kept in self._documents(encoding, examples):
            scores = rows_of(scores, kept)
            links, candidates = self._links(rows_of(vectors, kept), scores[:, 0])
            antecedents = functional.pad(candidates, (1, 0), value=-1).gather(
                1, links.argmax(1, keepdim=True)
            )
            predictions.append(
                _clusters(spans[kept].tolist(), antecedents[:, 0].tolist(), (scores[:, 1] > 0).tolist())
            )
        return predictions


def _picked(table: Tensor, index: Tensor) -> Tensor:
    """`table[index]`, with a backward pass that is quicker and, on the CPU, deterministic."""
    return table.index_select(0, index.flatten()).view(*index.shape, *table.shape[1:])


def _clusters(spans: Sequence[Span], antecedents: Sequence[int], alone: Sequence[bool]) -> list[list[Span]]:
    firsts: list[int] = []
    clusters: dict[int, list[Span]] = {}
    for at, ((start, end), antecedent) in enumerate(zip(spans, antecedents, strict=True)):
        firsts.append(at if antecedent < 0 else firsts[antecedent])
        cluster = clusters.setdefault(firsts[-1], [])
        # Brackets cannot express two mentions of one cluster that cross.
        if not any(first < start < after < end for first, after in cluster[-8:]):
            cluster.append((start, end))
    return [cluster for first, cluster in clusters.items() if len(cluster) > 1 or alone[first]]
