"""Unlabelled and labelled argument detection, UA and LA, as Roit et al. 2020 define them."""

from collections.abc import Iterable, Sequence
from typing import Any

from qasrl_core.analysis.groups import connected
from qasrl_core.annotation import Span, iou
from qasrl_core.slots import normalised, try_parse
from quase_harness.metric import Counts, Metric, f1_figures, percent
from quase_tasks.shared.layouts import checked_span

THRESHOLD = 0.5

Answer = tuple[int, int, str]


def alike(a: Span, b: Span) -> bool:
    return iou(a, b) >= THRESHOLD


def equivalent(a: str, b: str) -> bool:
    """Tense, modality, the preposition and OBJ2 make no difference."""

    def essence(question: str) -> object:
        slots = try_parse(question)
        return (slots.wh, slots.subj, slots.obj, slots.is_passive, slots.is_negated) if slots else question

    return essence(normalised(a)) == essence(normalised(b))


class ArgumentMatch(Metric):
    name = "UA F1"

    def count(self, gold: Iterable[Answer], predicted: Iterable[Answer]) -> Counts:
        wanted, found = _by_span(gold), _by_span(predicted)
        pairs = _matching(list(wanted), list(found))
        unlinked = (span for span in found if not any(alike(span, other) for other in wanted))
        return {
            "gold": len(wanted),
            "matched": len(pairs),
            "spurious": len(connected(unlinked, alike)),
            "labelled": sum(equivalent(wanted[a][0], found[b][0]) for a, b in pairs),
            "roles": len({question for questions in wanted.values() for question in questions}),
            "roles_found": len({question for span, _ in pairs for question in wanted[span]}),
        }

    def score(self, counts: Counts) -> float:
        return float(_figures(counts, "matched")["f1"])

    def also(self, counts: Counts) -> dict[str, float]:
        return {"LA F1": _figures(counts, "labelled")["f1"]}

    def details(self, counts: Counts) -> dict[str, Any]:
        return {
            "UA": _figures(counts, "matched"),
            "LA": _figures(counts, "labelled"),
            "role_recall": percent(counts["roles_found"], counts["roles"]),
            "iou": THRESHOLD,
        }


def _figures(counts: Counts, key: str) -> dict[str, Any]:
    gold, predicted, right = counts["gold"], counts["matched"] + counts["spurious"], counts[key]
    figures = f1_figures(gold, predicted, right)
    errors = {"tp": right, "fp": predicted - right, "fn": gold - right}
    return {name: figures[name] for name in ("precision", "recall", "f1")} | errors


def _by_span(answers: Iterable[object]) -> dict[Span, list[str]]:
    questions: dict[Span, list[str]] = {}
    for answer in answers:
        match answer:
            case [start, end, str(question)]:
                questions.setdefault(checked_span(start, end), []).append(question)
            case _:
                raise ValueError(f"{answer!r} is not an answer such as [0, 2, 'Who left?']")
    return questions


def _matching(gold: Sequence[Span], predicted: Sequence[Span]) -> list[tuple[Span, Span]]:
    """One to one: as many pairs as can be, and among those the greatest total IOU."""
    from scipy.optimize import linear_sum_assignment

    if not (gold and predicted):
        return []
    weights = [[(len(gold) + iou(a, b)) * alike(a, b) for b in predicted] for a in gold]
    pairs = zip(*linear_sum_assignment(weights, maximize=True), strict=True)
    return [(gold[row], predicted[column]) for row, column in pairs if weights[row][column]]
