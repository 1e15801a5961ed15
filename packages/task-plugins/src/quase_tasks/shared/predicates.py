"""What the models share that read a sentence once for each of its predicates."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

from quase_harness import batching
from quase_harness.errors import UsageError
from quase_harness.nn.ragged import Ints, Ragged, on_device, ranges, rows_of
from quase_tasks.shared.layers import normalised

_WORDS_PER_PASS = 20_000
_DETECTOR_WEIGHT = 0.01  # Adam undoes it; it keeps the detector out of the clipped norm


class Frames:
    """A batch's predicates: the sentence of each, and its position there."""

    def __init__(self, words: Ragged, positions: Sequence[Sequence[int] | Ints]) -> None:
        pairs = [(sentence, position) for sentence, each in enumerate(positions) for position in each]
        self.words = words
        self.sentences, self.positions = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
        self.lengths = words.lengths[self.sentences]
        if ((self.positions < 0) | (self.positions >= self.lengths)).any():
            raise UsageError(
                "An example's `given` must have the positions of its predicates among its words."
            )

    @property
    def rows(self) -> Ints:
        rows: Ints = self.words.starts[self.sentences] + self.positions
        return rows

    @property
    def passes(self) -> list[list[int]]:
        """Groups of predicates that bound the memory, since a long sentence has many of them too."""
        return batching.fill(range(len(self.lengths)), self.lengths.tolist(), _WORDS_PER_PASS)

    def summed(self, loss: Callable[[list[int]], Tensor]) -> Tensor:
        """Over the passes; with no predicate, a zero."""
        passes = self.passes
        run = loss if len(passes) == 1 else partial(checkpoint, loss, use_reentrant=False)
        return torch.stack([self.words.values[:0].sum(), *map(run, passes)]).sum()


class PredicateMarker(nn.Module):
    """Each word is told whether it is the predicate, and the predicate's vector."""

    def __init__(self, width: int, inner: int, dropout: float) -> None:
        super().__init__()
        self.norm, self.projection = normalised(width, dropout), nn.Linear(width, inner)
        self.predicate, self.flag = nn.Linear(width, inner, bias=False), nn.Embedding(2, inner)

    def forward(self, frames: Frames, chosen: list[int]) -> Ragged:
        """`frames` holds words that went through `norm`. Gives [the chosen predicates' words, inner]."""
        words = frames.words.map(self.projection).take(frames.sentences[chosen])
        predicates = self.predicate(rows_of(frames.words.values, frames.rows[chosen]))
        flags = (ranges(-frames.positions[chosen], words.lengths) == 0).astype(np.int64)
        return words.map((rows_of(predicates, words.owners) + rows_of(self.flag.weight, flags)).add)


class PredicateDetector(nn.Module):
    """Finds the predicates of raw text. It has no part in any score, and does not shape other weights."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight, self.bias = nn.Parameter(torch.zeros(1, width)), nn.Parameter(torch.zeros(1))

    def forward(self, words: Ragged) -> Tensor:
        return functional.linear(words.values.detach(), self.weight, self.bias)[:, 0].float()

    def loss(self, frames: Frames) -> Tensor:
        scores = self(frames.words)
        is_predicate = on_device(np.isin(np.arange(len(scores)), frames.rows), scores.device).float()
        return _DETECTOR_WEIGHT * functional.binary_cross_entropy_with_logits(scores, is_predicate)

    def frames(self, words: Ragged, given: Sequence[Sequence[int] | None]) -> Frames:
        detected = np.split((self(words) > 0).cpu().numpy(), words.starts[1:])
        pairs = zip(given, detected, strict=True)
        return Frames(words, [np.flatnonzero(found) if known is None else known for known, found in pairs])
