"""Contexts as pairs of a question and a passage that fit the model."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from quase_encoders.alignment import Pieces
from quase_encoders.qa_model import Pair, Passage, QAModel
from quase_encoders.recipes import PretrainSettings
from quase_encoders.windows import window_starts
from quase_harness import batching
from quase_harness.data import Context
from quase_harness.nn.answer_span import covering

_OPEN_BATCHES = 8  # the optimiser's step takes as long for a batch with gaps


@dataclass(frozen=True)
class Asked:
    """One question, with a pair for each window of its context."""

    context: Context
    pieces: Pieces
    answers: Sequence[tuple[int, int]]
    pairs: Sequence[Pair]

    def training_pairs(self) -> Iterator[Pair]:
        """The pairs whose passage holds the whole of the first answer."""
        for start, end in self.answers[:1]:
            first, last = covering(self.pieces.offsets, start, end)
            for pair in self.pairs:
                offset = pair.passage.start
                if offset <= first and last < offset + len(pair.passage.ids):
                    yield replace(pair, answer=(first - offset, last - offset))


def ask_all(model: QAModel, contexts: Iterable[Context], settings: PretrainSettings) -> Iterator[Asked]:
    limit = min(settings.max_length, model.backbone.limit)
    longest_question = min(settings.max_question_length, limit // 2 - 1)
    for context in contexts:
        texts = [context.text, *(question.text for question in context.questions)]
        pieces, *questions = model.backbone.aligner.split(texts)
        passages: dict[int, list[Passage]] = {}  # by their length
        for question, asked in zip(questions, context.questions, strict=True):
            ids = question.ids[:longest_question]
            room = min(model.room(len(ids), limit), len(pieces))
            if room not in passages:
                # Copies, so that the few windows that training keeps do not hold on to a whole page.
                starts = window_starts(len(pieces), room, min(settings.stride, room // 2)) if room else ()
                passages[room] = [Passage(pieces.ids[start : start + room].copy(), start) for start in starts]
            yield Asked(context, pieces, asked.answers, [Pair(ids, passage) for passage in passages[room]])


def cost(pair: Pair, settings: PretrainSettings) -> float:
    return max(1, (len(pair.question) + len(pair.passage.ids)) / settings.pair_length)


def shuffled_batches(
    pairs: Iterable[Pair], settings: PretrainSettings, rng: np.random.Generator
) -> list[list[Pair]]:
    """One epoch. Questions on a passage travel in small groups, which share the work of encoding it."""
    by_passage: dict[Passage, list[Pair]] = {}
    for pair in pairs:
        by_passage.setdefault(pair.passage, []).append(pair)
    groups = []
    for shared in by_passage.values():
        size = max(
            1, min(settings.questions_per_context, int(settings.batch_pairs / cost(shared[0], settings)))
        )
        parts = np.array_split(rng.permutation(len(shared)), math.ceil(len(shared) / size))
        groups += [[shared[index] for index in part] for part in parts]

    costs = [sum(cost(pair, settings) for pair in group) for group in groups]
    batches = batching.fill(rng.permutation(len(groups)), costs, settings.batch_pairs, _OPEN_BATCHES)
    return [[pair for index in batch for pair in groups[index]] for batch in batches]
