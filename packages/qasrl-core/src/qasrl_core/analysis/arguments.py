"""Answers as SRL's arguments: the scores and the upper bound of QuASE's Appendix C.2."""

from collections import Counter
from collections.abc import Iterable, Sequence

from qasrl_core.analysis.groups import connected
from qasrl_core.annotation import Span, iou, overlap
from quase_harness.metric import f1_figures

Labelled = tuple[int, int, str]

_IOU = 0.5


def role_of(answer: Span, gold: Iterable[Labelled]) -> str | None:
    """That of the argument which it overlaps most, if any."""
    shared, label = max(((overlap(answer, (a, b)), label) for a, b, label in gold), default=(0, None))
    return label if shared else None


def mapped(answers: Iterable[Span], gold: Sequence[Labelled]) -> list[Labelled]:
    """The answers that overlap an argument, merged where they intersect, with that argument's role."""
    groups = connected((answer for answer in answers if role_of(answer, gold)), overlap)
    merged = ((min(start for start, _ in each), max(end for _, end in each)) for each in groups)
    return sorted((*span, role_of(span, gold) or "") for span in merged)


def scores(
    predicates: Iterable[tuple[Sequence[Labelled], Sequence[Labelled]]],
) -> dict[str, dict[str, float]]:
    """From each predicate's gold and predicted arguments. Under all three measures the role must be right."""
    totals: dict[str, Counter[str]] = {measure: Counter() for measure in ("span", "iou", "token")}
    for gold, predicted in predicates:
        near = [(a, b) for a in gold for b in predicted if a[2] == b[2] and iou(a[:2], b[:2]) >= _IOU]
        wanted, found = (
            {(word, label) for start, end, label in each for word in range(start, end)}
            for each in (gold, predicted)
        )
        sizes = {"gold": len(gold), "predicted": len(predicted)}
        totals["span"].update(sizes, correct=sum(a == b for a, b in near))
        totals["iou"].update(sizes, correct=min(len({a for a, _ in near}), len({b for _, b in near})))
        totals["token"].update(gold=len(wanted), predicted=len(found), correct=len(wanted & found))
    return {
        measure: f1_figures(each["gold"], each["predicted"], each["correct"])
        for measure, each in totals.items()
    }
