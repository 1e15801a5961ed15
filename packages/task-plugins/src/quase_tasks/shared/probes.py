"""What the tasks' probes for `harness rank` are made of."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from quase_harness.nn.ragged import Ragged, rows_of

NONE = "<none>"


def of_pairs(vectors: Ragged, pairs: Sequence[tuple[int, int, int]]) -> Tensor:
    """[a ; a * b], since a linear layer cannot relate the two. A pair is a sequence and two places in it."""
    owners, first, second = np.array(pairs, dtype=np.int64).reshape(-1, 3).T
    a, b = (rows_of(vectors.values, vectors.starts[owners] + places) for places in (first, second))
    return torch.cat([a, a * b], dim=-1)


def of_spans(words: Ragged, spans: Sequence[Sequence[Sequence[int]]]) -> Ragged:
    """The mean vector of each `[start, end]` of each sequence."""
    counts = np.array(list(map(len, spans)))
    starts, ends = np.array([span for each in spans for span in each], dtype=np.int64).reshape(-1, 2).T
    return Ragged(words.cut(np.repeat(words.starts, counts) + starts, ends - starts).mean(), counts)


def roles(length: int, spans: Sequence[Sequence[int | str]]) -> list[str]:
    """For each word: the label of the `[start, end, label]` that it lies in."""
    labels = [NONE] * length
    for start, end, label in spans:
        labels[int(start) : int(end)] = [str(label)] * (int(end) - int(start))
    return labels
