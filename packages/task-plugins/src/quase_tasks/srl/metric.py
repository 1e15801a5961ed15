"""Argument F1 as the CoNLL-2005 `srl-eval.pl` computes it."""

from collections.abc import Iterable
from typing import Any

from quase_harness.metric import Counts, LabelledF1, percent
from quase_tasks.shared.layouts import checked_span

Span = tuple[int, int, str]


def arguments(spans: Iterable[Span]) -> list[Span]:
    """The spans of one predicate, without those of the predicate itself."""
    return [(start, end, label) for start, end, label in spans if label not in ("V", "C-V")]


def _joined(spans: Iterable[Span]) -> list[tuple[str, tuple[tuple[int, int], ...]]]:
    """`C-X` is one more piece of the nearest earlier X, or an X of its own if there is none."""
    whole: list[tuple[str, list[tuple[int, int]]]] = []
    latest: dict[str, list[tuple[int, int]]] = {}
    for start, end, label in sorted(arguments(map(_checked, spans))):
        role = label.removeprefix("C-")
        if role == label or role not in latest:
            latest[role] = []
            whole.append((role, latest[role]))
        latest[role].append((start, end))
    return [(role, tuple(pieces)) for role, pieces in whole]


def _checked(span: object) -> Span:
    match span:
        case [start, end, str(label)]:
            return *checked_span(start, end), label
    raise ValueError(f"{span!r} is not a span such as [0, 2, 'ARG0']")


class ArgumentF1(LabelledF1):
    name = "F1"

    def count(self, gold: Iterable[Span], predicted: Iterable[Span]) -> Counts:
        counts = self.match(_joined(gold), _joined(predicted))
        counts.update(propositions=1, perfect=int(counts["gold"] == counts["predicted"] == counts["correct"]))
        return counts

    def details(self, counts: Counts) -> dict[str, Any]:
        return {
            **super().details(counts),
            "propositions": counts["propositions"],
            "perfect_propositions": percent(counts["perfect"], counts["propositions"]),
        }
