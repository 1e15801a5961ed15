"""The SRL models, which read a sentence once for each predicate and decode only well-formed tags."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

from quase_harness import batching
from quase_harness.data import Example
from quase_harness.encoding import Encoding
from quase_harness.errors import UsageError
from quase_harness.models import TaskModel
from quase_harness.nn.ragged import Ints, Ragged, ranges, rows_of
from quase_harness.nn.recurrent import HighwayLSTM, StackedBiLSTM
from quase_harness.nn.tagging import SpanTagger
from quase_tasks.shared.layers import normalised
from quase_tasks.srl import SRLSettings
from quase_tasks.srl.metric import Span, arguments

_WORDS_PER_PASS = 20_000
_DETECTOR_WEIGHT = 0.01  # Adam undoes it; it keeps the detector out of the clipped norm


class FrameTagger(TaskModel):
    """Simple: one BiLSTM. Strong: the highway LSTM of He et al. 2017.

    Each word is told whether it is the predicate and, beyond the papers, the predicate's vector.
    """

    def __init__(self, width: int, labels: Sequence[str], settings: SRLSettings, *, strong: bool) -> None:
        super().__init__()
        inner = settings.projection
        self.words, self.projection = normalised(width, settings.dropout), nn.Linear(width, inner)
        if strong:
            self.lstm: nn.Module = HighwayLSTM(inner, settings.layers, settings.dropout / 2)
        else:
            self.lstm = StackedBiLSTM(inner, settings.hidden, 1, settings.dropout)
        self.tagger = SpanTagger(inner if strong else 2 * settings.hidden, labels)
        self.predicate, self.flag = nn.Linear(width, inner, bias=False), nn.Embedding(2, inner)
        # Finds the predicates of raw text. It has no part in any score, and does not shape the other weights.
        self.detector = nn.Parameter(torch.zeros(width + 1))

    def forward(self, words: Ragged, sentences: Ints, positions: Ints) -> Ragged:
        """Tag scores for each predicate, given by its sentence and its position there."""
        frames = words.map(self.projection).take(sentences)
        predicates = self.predicate(rows_of(words.values, words.starts[sentences] + positions))
        flags = (ranges(-positions, frames.lengths) == 0).astype(np.int64)
        marks = rows_of(predicates, frames.owners) + rows_of(self.flag.weight, flags)
        scores: Ragged = self.tagger(self.lstm(frames.map(marks.add)))
        return scores

    def _detect(self, words: Ragged) -> Tensor:
        return functional.linear(words.values.detach(), self.detector[None, 1:], self.detector[:1])[
            :, 0
        ].float()

    def loss(self, encoding: Encoding, examples: Sequence[Example]) -> Tensor:
        words = encoding.words().map(self.words)
        sentences, positions = _flat([example.given for example in examples])
        if not len(sentences):
            return words.values.sum() * 0
        is_predicate = np.isin(np.arange(len(words.values)), words.starts[sentences] + positions)
        detected = self._detect(words)
        detection = functional.binary_cross_entropy_with_logits(detected, detected.new_tensor(is_predicate))
        gold = [arguments(spans) for example in examples for spans in example.target]

        def summed(frames: list[int]) -> Tensor:
            scores = self(words, sentences[frames], positions[frames])
            return self.tagger.loss(scores, [gold[frame] for frame in frames]) * len(scores.values)

        passes = _passes(words, sentences)
        run = summed if len(passes) == 1 else partial(checkpoint, summed, use_reentrant=False)
        tagging = torch.stack([run(frames) for frames in passes]).sum() / int(words.lengths[sentences].sum())
        return tagging + _DETECTOR_WEIGHT * detection

    def predict(self, encoding: Encoding, examples: Sequence[Example]) -> list[list[list[Span]]]:
        words = encoding.words().map(self.words)
        detected = np.split((self._detect(words) > 0).cpu().numpy(), words.starts[1:])
        given = [
            np.flatnonzero(found) if each.given is None else each.given
            for each, found in zip(examples, detected, strict=True)
        ]
        sentences, positions = _flat(given)
        if ((positions < 0) | (positions >= words.lengths[sentences])).any():
            raise UsageError(
                "An SRL example's `given` must be the positions of its predicates among its words."
            )
        frames: list[list[list[Span]]] = [[] for _ in examples]
        for batch in _passes(words, sentences):
            scores = self(words, sentences[batch], positions[batch])
            scores.values[
                torch.as_tensor(scores.starts + positions[batch]), 1:
            ] = -math.inf  # no role covers it
            for frame, spans in zip(batch, self.tagger.decode(scores), strict=True):
                at = int(positions[frame])
                frames[sentences[frame]].append(sorted([*spans, (at, at + 1, "V")]))
        return frames


def _passes(words: Ragged, sentences: Ints) -> list[list[int]]:
    """Groups of predicates that bound the memory, since a long sentence has many of them too."""
    return batching.fill(range(len(sentences)), words.lengths[sentences].tolist(), _WORDS_PER_PASS)


def _flat(given: Sequence[Sequence[int] | Ints]) -> tuple[Ints, Ints]:
    """Each predicate's sentence and position."""
    pairs = [(index, position) for index, positions in enumerate(given) for position in positions]
    sentences, positions = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    return sentences, positions
