"""Labelled F1 over edges, tops included: the SDP toolkit's LF, and IWPT's ELAS."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from quase_harness.metric import Counts, LabelledF1, Metric, f1_figures, figures_by_label, percent

Edge = tuple[int, int, str]
"""Head, dependent, label."""

ROOT = -1
_VIEWS: dict[str, Callable[[Edge], object]] = {
    "labelled": lambda edge: edge,
    "unlabelled": lambda edge: edge[:2],
    "universal": lambda edge: (*edge[:2], edge[2].partition(":")[0]),  # EULAS
}


def _checked(edge: object) -> Edge:
    match edge:
        case [int(head), int(dependent), str(label)] if head >= ROOT and dependent >= 0:
            return head, dependent, label
    raise ValueError(f"{edge!r} is not an edge such as [1, 0, 'nsubj'], with the head -1 for a top")


class EdgeF1(Metric):
    name = "labelled F1"

    def count(self, gold: Iterable[Edge], predicted: Iterable[Edge]) -> Counts:
        both = [list(map(_checked, edges)) for edges in (gold, predicted)]
        counts = {"sentences": 1}
        for scope, lowest in (("with_tops", ROOT), ("without_tops", 0)):
            sides = [[edge for edge in edges if edge[0] >= lowest] for edges in both]
            counts |= {f"{scope} gold": len(sides[0]), f"{scope} predicted": len(sides[1])}
            for name, view in _VIEWS.items():
                a, b = (Counter(map(view, edges)) for edges in sides)
                counts |= {f"{scope} {name}": (a & b).total(), f"{scope} {name} exact": int(a == b)}
        return counts | LabelledF1.match(*([(edge[2], edge[:2]) for edge in edges] for edges in both))

    def score(self, counts: Counts) -> float:
        return float(self._figures(counts, "with_tops", "labelled")["f1"])

    def per_label(self, counts: Counts) -> dict[str, dict[str, Any]]:
        return figures_by_label(counts)

    def details(self, counts: Counts) -> dict[str, Any]:
        views = {
            f"{name}_{scope}": self._figures(counts, scope, name)
            for scope in ("with_tops", "without_tops")
            for name in _VIEWS
        }
        return {"tops": "scored, each with its label", **views}

    @staticmethod
    def _figures(counts: Counts, scope: str, view: str) -> dict[str, Any]:
        figures = f1_figures(*(counts[f"{scope} {key}"] for key in ("gold", "predicted", view)))
        return {**figures, "exact_match": percent(counts[f"{scope} {view} exact"], counts["sentences"])}
