"""QA-SRL as its corpora hold it: sentences, their predicates, questions, and each judge's answers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from qasrl_core.verbs import Inflections, inflect

Span = tuple[int, int]
"""Tokens `[start, end)`."""


@dataclass(slots=True)
class Judgment:
    """With no answer at all, it finds the question invalid."""

    spans: Sequence[Span] = ()
    annotator: str = ""
    texts: Sequence[str] = ()
    """The answers, where a file gives no positions. `read` finds their spans."""


@dataclass(slots=True)
class QA:
    question: str
    judgments: Sequence[Judgment]

    @property
    def is_valid(self) -> bool:
        """By most of its judges."""
        return 2 * sum(bool(each.spans) for each in self.judgments) > len(self.judgments)

    @property
    def answers(self) -> list[Span]:
        """One judge's spans; or, of several judges' spans that overlap, the most often chosen."""
        votes = Counter(span for each in self.judgments for span in each.spans)
        kept: list[Span] = []
        for span, _ in votes.most_common():
            if len(self.judgments) == 1 or not any(overlap(span, other) for other in kept):
                kept.append(span)
        return sorted(kept)

    @property
    def words(self) -> set[int]:
        """Those inside any judge's answer."""
        return words_in(span for each in self.judgments for span in each.spans)


@dataclass(slots=True)
class Predicate:
    index: int
    qas: list[QA] = field(default_factory=list)
    verb: Inflections | str = ""
    """Its forms, or for a noun its verb, where the file says."""

    @property
    def valid(self) -> list[QA]:
        return [qa for qa in self.qas if qa.is_valid]


@dataclass(slots=True)
class Sentence:
    id: str
    tokens: Sequence[str]
    predicates: list[Predicate] = field(default_factory=list)

    def __post_init__(self) -> None:
        for predicate in self.predicates:
            answers = (span for qa in predicate.qas for each in qa.judgments for span in each.spans)
            for start, end in (*answers, (predicate.index, predicate.index + 1)):
                if not 0 <= start < end <= len(self.tokens):
                    raise ValueError(
                        f"the tokens {start}:{end} do not lie in a sentence of {len(self.tokens)}"
                    )

    def inflections(self, predicate: Predicate) -> Inflections:
        verb = predicate.verb or self.tokens[predicate.index]
        return inflect(verb) if isinstance(verb, str) else verb


def each_predicate(sentences: Iterable[Sentence]) -> Iterator[tuple[Sentence, Predicate]]:
    return ((sentence, predicate) for sentence in sentences for predicate in sentence.predicates)


def words_in(spans: Iterable[Span]) -> set[int]:
    return {word for start, end in spans for word in range(start, end)}


def overlap(a: Span, b: Span) -> int:
    return max(0, min(a[1], b[1]) - max(a[0], b[0]))


def iou(a: Span, b: Span) -> float:
    shared = overlap(a, b)
    return shared / (a[1] - a[0] + b[1] - b[0] - shared)
