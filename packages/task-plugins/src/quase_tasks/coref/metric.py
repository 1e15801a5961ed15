"""The CoNLL-2012 score, as the reference scorer 8.01 computes it: the mean F1 of MUC, B-cubed and CEAF-e."""

from collections import Counter
from collections.abc import Iterable
from statistics import fmean
from typing import Any

from quase_harness.metric import Counts, Metric, percent
from quase_tasks.shared.layouts import Span, checked_span

Clusters = Iterable[Iterable[Span]]

_MEASURES = ("muc", "bcub", "ceafe")
_PARTS = ("recall_numerator", "recall_denominator", "precision_numerator", "precision_denominator")


def _owners(clusters: Clusters) -> dict[Span, int]:
    """Each mention's cluster. A span that is marked twice stays in the first."""
    owners: dict[Span, int] = {}
    for number, cluster in enumerate(clusters):
        for start, end in cluster:
            owners.setdefault(checked_span(start, end), number)
    return owners


class ConllF1(Metric):
    name = "CoNLL F1"

    def count(self, gold: Clusters, predicted: Clusters) -> Counts:
        keys, responses = _owners(gold), _owners(predicted)
        key_sizes, response_sizes = Counter(keys.values()), Counter(responses.values())
        shared = Counter((key, responses[span]) for span, key in keys.items() if span in responses)
        links = shared.total() - len(shared)
        similar = _best_alignment(
            {(k, r): 2 * n / (key_sizes[k] + response_sizes[r]) for (k, r), n in shared.items()}
        )
        measures = {
            "mentions": (shared.total(), len(keys), shared.total(), len(responses)),
            "muc": (links, len(keys) - len(key_sizes), links, len(responses) - len(response_sizes)),
            "bcub": (
                sum(n * n / key_sizes[k] for (k, _), n in shared.items()),
                len(keys),
                sum(n * n / response_sizes[r] for (_, r), n in shared.items()),
                len(responses),
            ),
            "ceafe": (similar, len(key_sizes), similar, len(response_sizes)),
        }
        return {
            f"{name} {part}": value
            for name, values in measures.items()
            for part, value in zip(_PARTS, values, strict=True)
        }

    def score(self, counts: Counts) -> float:
        return fmean(_figures(counts, name)["f1"] for name in _MEASURES)

    def details(self, counts: Counts) -> dict[str, Any]:
        measures = {name: _figures(counts, name) for name in (*_MEASURES, "mentions")}
        return {**measures, "singletons": "kept on both sides"}


def _figures(counts: Counts, name: str) -> dict[str, float]:
    parts = [counts[f"{name} {part}"] for part in _PARTS]
    recall, precision = percent(*parts[:2]), percent(*parts[2:])
    f1 = 2 * recall * precision / (recall + precision) if recall + precision else 0.0
    return {"precision": precision, "recall": recall, "f1": f1, **dict(zip(_PARTS, parts, strict=True))}


def _best_alignment(similarity: dict[tuple[int, int], float]) -> float:
    import numpy as np
    from scipy.optimize import linear_sum_assignment

    if not similarity:
        return 0.0
    rows, columns = (np.unique(side, return_inverse=True)[1] for side in zip(*similarity, strict=True))
    matrix = np.zeros((rows.max() + 1, columns.max() + 1))
    matrix[rows, columns] = list(similarity.values())
    return float(matrix[linear_sum_assignment(matrix, maximize=True)].sum())
