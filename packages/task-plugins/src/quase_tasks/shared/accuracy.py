"""Accuracy, with labels matched by name."""

from quase_harness.metric import Counts, Metric, percent


class Accuracy(Metric):
    name = "accuracy"

    def count(self, gold: str, predicted: str) -> Counts:
        if not (isinstance(gold, str) and isinstance(predicted, str)):
            raise TypeError("expected the name of a label")
        return {"items": 1, "correct": int(gold.lower() == predicted.lower())}

    def score(self, counts: Counts) -> float:
        return percent(counts["correct"], counts["items"])
