"""The SRL models, which read a sentence once for each predicate and decode only well-formed tags."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from quase_harness.data import Example
from quase_harness.encoding import Encoding
from quase_harness.models import TaskModel
from quase_harness.nn.ragged import Ints, Ragged
from quase_harness.nn.recurrent import HighwayLSTM, StackedBiLSTM
from quase_harness.nn.tagging import SpanTagger
from quase_tasks.shared.predicates import Frames, PredicateDetector, PredicateMarker
from quase_tasks.srl import SRLSettings
from quase_tasks.srl.metric import Span, arguments


class FrameTagger(TaskModel):
    """Simple: one BiLSTM. Strong: the highway LSTM of He et al. 2017."""

    def __init__(self, width: int, labels: Sequence[str], settings: SRLSettings, *, strong: bool) -> None:
        super().__init__()
        inner = settings.projection
        self.marker, self.detector = PredicateMarker(width, inner, settings.dropout), PredicateDetector(width)
        if strong:
            self.lstm: nn.Module = HighwayLSTM(inner, settings.layers, settings.dropout / 2)
        else:
            self.lstm = StackedBiLSTM(inner, settings.hidden, 1, settings.dropout)
        self.tagger = SpanTagger(inner if strong else 2 * settings.hidden, labels)

    def forward(self, frames: Frames, chosen: list[int]) -> Ragged:
        """Tag scores for each chosen predicate."""
        scores: Ragged = self.tagger(self.lstm(self.marker(frames, chosen)))
        return scores

    def loss(self, encoding: Encoding, examples: Sequence[Example]) -> Tensor:
        frames = Frames(encoding.words().map(self.marker.norm), [example.given for example in examples])
        if not len(frames.lengths):
            return frames.words.values.sum() * 0
        gold = [arguments(spans) for example in examples for spans in example.target]

        def summed(chosen: list[int]) -> Tensor:
            scores = self(frames, chosen)
            return self.tagger.loss(scores, [gold[frame] for frame in chosen]) * len(scores.values)

        return frames.summed(summed) / int(frames.lengths.sum()) + self.detector.loss(frames)

    def predict(self, encoding: Encoding, examples: Sequence[Example]) -> list[list[list[Span]]]:
        frames = self.detector.frames(
            encoding.words().map(self.marker.norm), [each.given for each in examples]
        )
        found: list[list[list[Span]]] = [[] for _ in examples]
        for chosen in frames.passes:
            scores = sparing(self(frames, chosen), frames.positions[chosen])
            for frame, spans in zip(chosen, self.tagger.decode(scores), strict=True):
                at = int(frames.positions[frame])
                found[frames.sentences[frame]].append(sorted([*spans, (at, at + 1, "V")]))
        return found


def sparing(scores: Ragged, predicates: Ints) -> Ragged:
    """Tag scores under which no role covers its predicate."""
    scores.values[torch.as_tensor(scores.starts + predicates), 1:] = -math.inf
    return scores
