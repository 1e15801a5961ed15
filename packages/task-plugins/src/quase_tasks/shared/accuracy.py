"""Accuracy, with labels matched by name."""

from typing import Any

from quase_harness.metric import Counts, LabelledF1, Metric, figures_by_label, percent


class Accuracy(Metric):
    name = "accuracy"

    def count(self, gold: str, predicted: str) -> Counts:
        if not (isinstance(gold, str) and isinstance(predicted, str)):
            raise TypeError("expected the name of a label")
        return {"items": 1, **LabelledF1.match([(gold.lower(), 0)], [(predicted.lower(), 0)])}

    def score(self, counts: Counts) -> float:
        return percent(counts["correct"], counts["items"])

    def per_label(self, counts: Counts) -> dict[str, dict[str, Any]]:
        return figures_by_label(counts)
