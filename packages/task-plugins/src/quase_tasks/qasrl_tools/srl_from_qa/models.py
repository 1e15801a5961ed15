"""The taggers and the role classifier."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from qasrl_core import roles
from qasrl_core.analysis.arguments import Labelled, role_of
from qasrl_core.annotation import Span
from qasrl_core.slots import WH, try_parse
from quase_harness.nn.ragged import Ragged, rows_of
from quase_harness.nn.recurrent import StackedBiLSTM
from quase_harness.nn.tagging import SpanTagger, labelled_spans
from quase_tasks.qasrl_tools.propbank import Proposition
from quase_tasks.qasrl_tools.srl_from_qa.learning import DROPOUT, HIDDEN, INNER, PropositionModel
from quase_tasks.shared.layers import Classifier
from quase_tasks.srl.models import sparing

_ASKED = (None, "R0", "R1", "R2", *WH)
_SHARING = 1e-4
_HINT = 4.0

Answer = tuple[Span, str]
"""With its question."""


def answers_of(proposition: Proposition) -> list[Answer]:
    return [(span, qa.question) for qa in proposition.qas for span in qa.answers]


def _lstm() -> StackedBiLSTM:
    return StackedBiLSTM(INNER, HIDDEN, 1, DROPOUT)


def _positions(batch: Sequence[Proposition]) -> np.ndarray:
    return np.array([each.position for each in batch])


class Tagger(PropositionModel):
    def __init__(self, width: int, labels: Sequence[str]) -> None:
        super().__init__(width)
        self.lstm, self.tagger = _lstm(), SpanTagger(2 * HIDDEN, labels)

    def forward(self, words: Ragged, batch: Sequence[Proposition]) -> Ragged:
        scores: Ragged = self.tagger(self.lstm(self.marked(words, batch)))
        return scores

    def loss(self, words: Ragged, batch: Sequence[Proposition]) -> Tensor:
        return self.tagger.loss(self(words, batch), [each.arguments for each in batch])

    def decode(self, words: Ragged, batch: Sequence[Proposition]) -> list[list[Labelled]]:
        return self.tagger.decode(sparing(self(words, batch), _positions(batch)))


class RoleClassifier(PropositionModel):
    """Of a span. If it `reads_questions`, it learns from the answers that overlap an argument."""

    def __init__(self, width: int, labels: Sequence[str], *, reads_questions: bool = False) -> None:
        super().__init__(width)
        self._reads_questions = reads_questions
        self.lstm, self.asked = _lstm(), nn.Embedding(len(_ASKED), HIDDEN)
        self.classifier = Classifier(5 * HIDDEN, labels)

    def forward(
        self, words: Ragged, batch: Sequence[Proposition], answers: Sequence[Sequence[Answer]]
    ) -> Tensor:
        states = self.lstm(self.marked(words, batch))
        places = [
            (offset + start, offset + end - 1, self._asked(question))
            for offset, each in zip(states.starts, answers, strict=True)
            for (start, end), question in each
        ]
        first, last, asked = np.array(places, dtype=np.int64).reshape(-1, 3).T
        parts = [
            rows_of(states.values, first),
            rows_of(states.values, last),
            rows_of(self.asked.weight, asked),
        ]
        return torch.cat(parts, dim=-1)

    def _asked(self, question: str) -> int:
        slots = try_parse(question) if self._reads_questions else None
        return _ASKED.index(slots and roles(slots).wh.name)

    def loss(self, words: Ragged, batch: Sequence[Proposition]) -> Tensor:
        answers, gold = [], []
        for each in batch:
            spans = (
                answers_of(each) if self._reads_questions else [((a, b), "") for a, b, _ in each.arguments]
            )
            answers.append(
                [one for one in spans if role_of(one[0], each.arguments) in self.classifier.labels]
            )
            gold += [role_of(span, each.arguments) or "" for span, _ in answers[-1]]
        return self.classifier.loss(self(words, batch, answers), gold)

    def decode(self, words: Ragged, batch: Sequence[Proposition]) -> list[list[Labelled]]:
        """Each proposition's answers, with their roles."""
        answers = list(map(answers_of, batch))
        labels = iter(self.classifier.decode(self(words, batch, answers)))
        return [[(*span, next(labels)) for span, _ in each] for each in answers]


class PerArgument(PropositionModel):
    """A BiLSTM for each role, beside a classifier of QA pairs whose own BiLSTM is pulled towards theirs.

    A proposition that is not among the `seeds` is partly labelled: it trains only the roles that it has.
    """

    def __init__(self, width: int, labels: Sequence[str], seeds: Sequence[Proposition]) -> None:
        super().__init__(width)
        self.labels, self._seeds = labels, set(map(id, seeds))
        self.lstms = nn.ModuleList(_lstm() for _ in labels)
        self._taggers = [SpanTagger(2 * HIDDEN, [label]) for label in labels]
        self.taggers = nn.ModuleList(self._taggers)
        self.classifier = RoleClassifier(width, labels, reads_questions=True)
        for lstm in self.lstms:
            lstm.load_state_dict(self.classifier.lstm.state_dict())

    def loss(self, words: Ragged, batch: Sequence[Proposition]) -> Tensor:
        marked, losses = self.marked(words, batch), []
        seeds = [row for row, each in enumerate(batch) if id(each) in self._seeds]
        for label, lstm, tagger in zip(self.labels, self.lstms, self._taggers, strict=True):
            spans = [[one for one in each.arguments if one[2] == label] for each in batch]
            if known := [row for row, each in enumerate(spans) if each or row in seeds]:
                scores = tagger(lstm(marked.take(known)))
                losses.append(tagger.loss(scores, [spans[row] for row in known]) * len(known) / len(batch))
            pairs = zip(lstm.parameters(), self.classifier.lstm.parameters(), strict=True)
            losses += [_SHARING * (own - other).square().sum() for own, other in pairs]
        if seeds:
            losses.append(self.classifier.loss(words.take(seeds), [batch[row] for row in seeds]))
        return torch.stack(losses).sum()

    def decode(self, words: Ragged, batch: Sequence[Proposition]) -> list[list[Labelled]]:
        """Jointly: arguments overlap neither each other nor the predicate, and a core role occurs once.

        Where a proposition has QA pairs, each answer leans towards the role that the classifier gives it.
        """
        marked = self.marked(words, batch)
        own = [tagger(lstm(marked)).values for lstm, tagger in zip(self.lstms, self._taggers, strict=True)]
        odds = torch.cat(
            [torch.zeros_like(own[0][:, :1]), *(each[:, 1:] - each[:, :1] for each in own)], dim=-1
        )
        for offset, answers in zip(marked.starts, self.classifier.decode(words, batch), strict=True):
            for start, end, label in answers:
                begin = 2 * self.labels.index(label) + 1
                odds[offset + start, begin] += _HINT
                odds[offset + start + 1 : offset + end, begin + 1] += _HINT
        decoded = labelled_spans(sparing(Ragged(odds, marked.lengths), _positions(batch)), self.labels)
        return [_core_roles_once(spans, each.position) for spans, each in zip(decoded, batch, strict=True)]


def _core_roles_once(spans: Sequence[Labelled], predicate: int) -> list[Labelled]:
    """Of several, the nearest to the predicate."""
    kept: dict[object, Labelled] = {}
    for span in sorted(spans, key=lambda each: max(each[0] - predicate, predicate + 1 - each[1])):
        kept.setdefault(span[2] if span[2][-1].isdigit() else span, span)
    return sorted(kept.values())
