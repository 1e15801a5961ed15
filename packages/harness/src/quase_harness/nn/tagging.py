"""The head that finds labelled spans by tagging words."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from quase_harness.nn.ragged import Ints, Ragged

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
        tags = np.zeros(len(scores.values), dtype=np.int64)
        for offset, sequence in zip(scores.starts, spans, strict=True):
            for start, end, label in sequence:
                tags[offset + start] = self._begin[label]
                tags[offset + start + 1 : offset + end] = self._begin[label] + 1
        return functional.cross_entropy(scores.values, torch.as_tensor(tags, device=scores.values.device))

    def decode(self, scores: Ragged) -> list[list[Span]]:
        paths = viterbi(scores.padded().cpu().numpy(), scores.lengths).tolist()
        decoded = []
        for path, length in zip(paths, scores.lengths, strict=True):
            spans: list[Span] = []
            for word, tag in enumerate(path[:length]):
                if tag % 2:
                    spans.append((word, word + 1, self.labels[tag // 2]))
                elif tag:
                    spans[-1] = (spans[-1][0], word + 1, spans[-1][2])
            decoded.append(spans)
        return decoded


def viterbi(scores: NDArray[np.float32], lengths: Ints) -> Ints:
    """The best well-formed BIO tags: [sequences, words, tags] -> [sequences, words].

    O and B may follow anything, and I only its own B or itself, so a step is linear in the tags.
    """
    count, longest, tags = scores.shape
    best = np.full((longest + 1, count, tags), -np.inf, dtype=np.float32)  # of the paths that end in a tag
    best[0, :, 0] = 0
    for word in range(longest):
        best[word + 1] = best[word].max(axis=1, keepdims=True)
        best[word + 1, :, 2::2] = np.maximum(best[word, :, 1::2], best[word, :, 2::2])
        best[word + 1] += scores[:, word]

    paths = np.zeros((count, longest + 1), dtype=np.int64)
    rows = np.arange(count)
    for word in reversed(range(longest)):
        following, here = paths[:, word + 1], best[word + 1]
        inside = (following > 0) & (following % 2 == 0)
        own = following - (here[rows, following - 1] > here[rows, following])
        paths[:, word] = np.where(inside, own, here.argmax(axis=1)) * (word < lengths)
    return paths[:, :-1]
