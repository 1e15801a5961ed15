"""Metrics as counts that add up, which is what a bootstrap needs."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

Counts = Mapping[str, float]


class Metric(ABC):
    name: str

    @abstractmethod
    def count(self, gold: Any, predicted: Any) -> Counts:
        """The counts of one entry. Raises `ValueError` or `TypeError` if it is malformed."""

    @abstractmethod
    def score(self, counts: Counts) -> float:
        """The main score in percent, from summed counts in which a missing key reads as 0."""

    def details(self, counts: Counts) -> dict[str, Any]:
        """Further figures, as JSON data."""
        return {}

    def also(self, counts: Counts) -> dict[str, float]:
        """Scores that a run shows beside the main one."""
        return {}

    def per_label(self, counts: Counts) -> dict[str, dict[str, Any]]:
        """For a report's scores by label: the `f1_figures` of each, where the metric has labels."""
        return {}

    def report(self, counts: Counts) -> dict[str, Any]:
        return {"metric": self.name, "score": self.score(counts), **self.also(counts), **self.details(counts)}

    def total(self, gold: Iterable[Any], predicted: Iterable[Any]) -> Counts:
        return add(self.count(*entry) for entry in zip(gold, predicted, strict=True))


def add(counts: Iterable[Counts]) -> Counts:
    total: defaultdict[str, float] = defaultdict(int)
    for each in counts:
        for key, value in each.items():
            total[key] += value
    return total


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


def f1_figures(gold: float, predicted: float, correct: float) -> dict[str, Any]:
    return {
        "precision": percent(correct, predicted),
        "recall": percent(correct, gold),
        "f1": percent(2 * correct, gold + predicted),
        "gold": gold,
        "predicted": predicted,
        "correct": correct,
    }


class LabelledF1(Metric):
    """Micro F1 over labelled things, such as spans, that are either wholly right or wrong."""

    @staticmethod
    def match(gold: Iterable[tuple[str, Any]], predicted: Iterable[tuple[str, Any]]) -> Counter[str]:
        """Counts for two collections of `(label, position)`, in all and by label."""
        gold, predicted = Counter(gold), Counter(predicted)
        counts: Counter[str] = Counter()
        for kind, things in (("gold", gold), ("predicted", predicted), ("correct", gold & predicted)):
            for label, _ in things.elements():
                counts.update((kind, f"{kind}:{label}"))
        return counts

    @staticmethod
    def figures(counts: Counts, suffix: str = "") -> dict[str, Any]:
        return f1_figures(*(counts[kind + suffix] for kind in ("gold", "predicted", "correct")))

    def score(self, counts: Counts) -> float:
        return float(self.figures(counts)["f1"])

    def per_label(self, counts: Counts) -> dict[str, dict[str, Any]]:
        return figures_by_label(counts)

    def details(self, counts: Counts) -> dict[str, Any]:
        return {**self.figures(counts), "per_label": self.per_label(counts)}


def figures_by_label(counts: Counts) -> dict[str, dict[str, Any]]:
    """From the counts of `LabelledF1.match`."""
    labels = sorted({key.partition(":")[2] for key in counts if ":" in key})
    return {label: LabelledF1.figures(counts, f":{label}") for label in labels}
