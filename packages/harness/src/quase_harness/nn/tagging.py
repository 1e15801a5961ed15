"""The head that finds labelled spans by tagging words."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from quase_harness.nn.ragged import Ints, Ragged, on_device, ranges, rows_of

_IMPOSSIBLE = -1e4  # finite, so that gradients are

Span = tuple[int, int, str]
"""First word, the word after the last, label."""


class SpanTagger(nn.Module):
    """A softmax over BIO tags. Tag 0 is O; label k begins with tag 2k + 1 and goes on with 2k + 2."""

    def __init__(self, width: int, labels: Sequence[str]) -> None:
        super().__init__()
        self.labels = labels
        self._begin = {label: 2 * index + 1 for index, label in enumerate(labels)}
        self.output = nn.Linear(width, 2 * len(labels) + 1)

    def forward(self, words: Ragged) -> Ragged:
        return Ragged(self.output(words.values).float(), words.lengths)

    def loss(self, scores: Ragged, spans: Iterable[Iterable[Span]]) -> Tensor:
        return functional.cross_entropy(scores.values, self._tags(scores, spans))

    def _tags(self, scores: Ragged, spans: Iterable[Iterable[Span]]) -> Tensor:
        tags = np.zeros(len(scores.values), dtype=np.int64)
        for offset, sequence in zip(scores.starts, spans, strict=True):
            for start, end, label in sequence:
                tags[offset + start] = self._begin[label]
                tags[offset + start + 1 : offset + end] = self._begin[label] + 1
        return on_device(tags, scores.values.device)

    def _transitions(self) -> NDArray[np.float32] | None:
        return None

    def decode(self, scores: Ragged) -> list[list[Span]]:
        return labelled_spans(scores, self.labels, self._transitions())


def labelled_spans(
    scores: Ragged, labels: Sequence[str], transitions: NDArray[np.float32] | None = None
) -> list[list[Span]]:
    """The best spans, from scores for a `SpanTagger`'s tags."""
    paths = viterbi(scores.padded().cpu().numpy(), scores.lengths, transitions).tolist()
    decoded = []
    for path, length in zip(paths, scores.lengths, strict=True):
        spans: list[Span] = []
        for word, tag in enumerate(path[:length]):
            if tag % 2:
                spans.append((word, word + 1, labels[tag // 2]))
            elif tag:
                spans[-1] = (spans[-1][0], word + 1, spans[-1][2])
        decoded.append(spans)
    return decoded


class CRFTagger(SpanTagger):
    """A linear-chain CRF over the well-formed tag sequences, with no start or end transitions."""

    def __init__(self, width: int, labels: Sequence[str]) -> None:
        super().__init__(width, labels)
        tags = self.output.out_features
        self.transitions = nn.Parameter(torch.zeros(tags, tags))

    def loss(self, scores: Ragged, spans: Iterable[Iterable[Span]]) -> Tensor:
        """The negative log-likelihood, for each word."""
        tags, mask = self._tags(scores, spans), scores.mask()
        later = ranges(scores.starts + 1, scores.lengths - 1)
        moves = rows_of(tags, later - 1) * len(self.transitions) + rows_of(tags, later)
        gold = (
            scores.values.gather(1, tags[:, None]).sum()
            + self.transitions.flatten().index_select(0, moves).sum()
        )

        barred = on_device(_barred(len(self.transitions)), tags.device).clamp(min=_IMPOSSIBLE)
        transitions = self.transitions + barred
        first, *rest = scores.padded().unbind(1)
        totals = first + barred[0]  # [sequences, tags]: of all paths that end in each tag
        for word, emitted in enumerate(rest, 1):
            totals = torch.where(
                mask[:, word, None], (totals[:, :, None] + transitions).logsumexp(1) + emitted, totals
            )
        return (totals.logsumexp(1).sum() - gold) / len(tags)

    def _transitions(self) -> NDArray[np.float32]:
        return self.transitions.detach().cpu().numpy()


def _barred(tags: int) -> NDArray[np.float32]:
    """[from, to]: O and B may follow anything, and I only its own B or itself."""
    before, after = np.ogrid[:tags, :tags]
    allowed = (after == 0) | (after % 2 == 1) | (before == after) | (before == after - 1)
    return np.where(allowed, 0, -np.inf).astype(np.float32)


def viterbi(
    scores: NDArray[np.float32], lengths: Ints, transitions: NDArray[np.float32] | None = None
) -> Ints:
    """The best well-formed BIO tags: [sequences, words, tags] -> [sequences, words]."""
    count, longest, tags = scores.shape
    barred = _barred(tags)
    moves = barred if transitions is None else barred + transitions
    best = scores.swapaxes(0, 1).copy()  # becomes the score of the best path that ends in each tag
    best[:1] += barred[0]
    for before, here in pairwise(best):
        if transitions is None:  # a step is then linear in the tags, of which SRL has over a hundred
            reached = np.repeat(before.max(axis=1, keepdims=True), tags, axis=1)
            reached[:, 2::2] = np.maximum(before[:, 1::2], before[:, 2::2])
            here += reached
        else:
            here += (before[:, :, None] + moves).max(axis=1)

    paths = np.zeros((count, longest + 1), dtype=np.int64)
    for word in reversed(range(longest)):
        onward = np.where((word + 1 < lengths)[:, None], moves.T[paths[:, word + 1]], 0)
        paths[:, word] = (best[word] + onward).argmax(axis=1) * (word < lengths)
    return paths[:, :-1]
