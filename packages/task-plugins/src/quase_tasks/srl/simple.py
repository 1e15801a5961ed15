"""The simple SRL model: the tagger reads the sentence once for each predicate."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import torch
from torch import Tensor, nn

from quase_harness.data import Example
from quase_harness.encoding import Encoding
from quase_harness.errors import UsageError
from quase_harness.nn.ragged import Ints, Ragged, ranges, rows_of
from quase_tasks.srl.metric import Span, arguments
from quase_tasks.tagger import TaggerSettings
from quase_tasks.tagger_model import BiLSTMTagger


class SimpleSRL(BiLSTMTagger):
    """Each word is told whether it is the predicate and, beyond the paper, the predicate's vector."""

    def __init__(self, width: int, labels: Sequence[str], settings: TaggerSettings) -> None:
        super().__init__(width, labels, settings)
        self.predicate = nn.Linear(width, settings.projection, bias=False)
        self.flag = nn.Embedding(2, settings.projection)

    def forward(self, words: Ragged, sentences: Ints, positions: Ints) -> Ragged:
        """Tag scores for each predicate, given by its sentence and its position there."""
        frames = replace(words, values=self.projection(words.values)).take(sentences)
        predicates = self.predicate(rows_of(words.values, words.starts[sentences] + positions))
        owners = np.repeat(np.arange(len(sentences)), frames.lengths)
        flags = (ranges(-positions, frames.lengths) == 0).astype(np.int64)
        values = frames.values + rows_of(predicates, owners) + rows_of(self.flag.weight, flags)
        return self.scores(replace(frames, values=values))

    def loss(self, encoding: Encoding, examples: Sequence[Example]) -> Tensor:
        words = self.words(encoding)
        sentences, positions = _predicates(examples, words.lengths)
        if not len(sentences):
            return words.values.sum() * 0
        gold = [arguments(spans) for example in examples for spans in example.target]
        return self.tagger.loss(self(words, sentences, positions), gold)

    def predict(self, encoding: Encoding, examples: Sequence[Example]) -> list[list[list[Span]]]:
        words = self.words(encoding)
        sentences, positions = _predicates(examples, words.lengths)
        if not len(sentences):
            return [[] for _ in examples]
        scores = self(words, sentences, positions)
        scores.values[
            torch.as_tensor(scores.starts + positions), 1:
        ] = -math.inf  # no role covers its predicate
        decoded = zip(self.tagger.decode(scores), positions.tolist(), strict=True)
        frames = (sorted([*spans, (position, position + 1, "V")]) for spans, position in decoded)
        return [list(islice(frames, len(example.given))) for example in examples]


def _predicates(examples: Sequence[Example], lengths: Ints) -> tuple[Ints, Ints]:
    for example, length in zip(examples, lengths, strict=True):
        if example.given is None or not all(0 <= position < length for position in example.given):
            raise UsageError("An SRL example needs `given`: the positions of its predicates among its words.")
    pairs = [(index, position) for index, example in enumerate(examples) for position in example.given]
    sentences, positions = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    return sentences, positions
