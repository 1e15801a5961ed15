"""The official score of SemEval-2010 Task 8."""

import re
from collections import Counter
from statistics import fmean
from typing import Any

from quase_harness.metric import Counts, Metric, f1_figures, percent

_DIRECTION = re.compile(r"\s*\(e[12],\s*e[12]\)$")
_NO_RELATION = ("other", "no_relation")


class RelationF1(Metric):
    """The mean F1 of the relations in the gold. Direction must be right, and `Other` earns nothing."""

    name = "macro F1"

    def count(self, gold: str, predicted: str) -> Counts:
        if not (isinstance(gold, str) and isinstance(predicted, str)):
            raise TypeError("expected the name of a label, such as 'Cause-Effect(e2,e1)'")
        counts = Counter(examples=1, right=int(gold == predicted))
        for kind, label in (
            ("gold", gold),
            ("predicted", predicted),
            ("correct", gold * (gold == predicted)),
        ):
            if label and label.lower() not in _NO_RELATION:
                counts[f"{kind}:{_DIRECTION.sub('', label)}"] = 1
        return counts

    def score(self, counts: Counts) -> float:
        return _mean(self.per_label(counts), "f1")

    def details(self, counts: Counts) -> dict[str, Any]:
        rows = self.per_label(counts)
        totals = (sum(row[kind] for row in rows.values()) for kind in ("gold", "predicted", "correct"))
        return {
            "macro": {name: _mean(rows, name) for name in ("precision", "recall", "f1")},
            "micro": f1_figures(*totals),
            "examples": counts["examples"],
            "accuracy": percent(counts["right"], counts["examples"]),
            "per_label": rows,
        }

    def per_label(self, counts: Counts) -> dict[str, dict[str, Any]]:
        labels = sorted(
            key.removeprefix("gold:") for key, count in counts.items() if key.startswith("gold:") and count
        )
        return {
            label: f1_figures(
                *(counts.get(f"{kind}:{label}", 0) for kind in ("gold", "predicted", "correct"))
            )
            for label in labels
        }


def _mean(rows: dict[str, dict[str, Any]], name: str) -> float:
    return fmean(row[name] for row in rows.values()) if rows else 0.0
