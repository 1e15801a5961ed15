"""Is the gain real? An interval that covers the noise of the test set and that of the seeds."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from quase_harness.metric import Counts, add

UNCLEAR = "no clear effect"

_RESAMPLES = 2000
_LEVEL = 0.05

Run = Sequence[Counts]
"""One model's counts on each test document, of which there are at least two."""


@dataclass(frozen=True)
class Gain:
    mean: float
    low: float
    high: float
    p: float

    @property
    def verdict(self) -> str:
        return "helps" if self.low > 0 else "hurts" if self.high < 0 else UNCLEAR


def by_document(counts: Sequence[Counts], documents: Sequence[str]) -> Run:
    """By entry if the test set is one document, which would leave nothing to resample."""
    grouped: defaultdict[object, list[Counts]] = defaultdict(list)
    for unit, each in zip(documents if len(set(documents)) > 1 else range(len(counts)), counts, strict=True):
        grouped[unit].append(each)
    return [add(each) for each in grouped.values()]


def paired_gain(
    treatment: Sequence[Run],
    baseline: Sequence[Run],
    score: Callable[[Counts], float],
    resamples: int = _RESAMPLES,
) -> Gain:
    """The mean over seeds of treatment minus baseline, with a 95% interval and a two-sided p-value.

    Each source of noise gives a Student-t margin with its own degrees of freedom, and the two add
    in quadrature. Pooling the degrees of freedom instead is too confident with three seeds.
    """
    from scipy.optimize import brentq
    from scipy.special import stdtrit

    seeds, documents = len(treatment), len(treatment[0])
    gains = np.array([score(add(a)) - score(add(b)) for a, b in zip(treatment, baseline, strict=True)])
    mean = float(gains.mean())

    # One draw of documents serves both arms and all seeds: that is the pairing.
    draws = np.random.default_rng(0).multinomial(documents, np.full(documents, 1 / documents), resamples)
    weights = draws.astype(float)
    scores = np.array([_resampled(run, weights, score) for run in (*treatment, *baseline)])
    shifts = scores[:seeds] - scores[seeds:] - gains[:, None]  # [seeds, resamples]
    test_noise = float(shifts.mean(axis=0).var())
    terms = []  # each a variance and its degrees of freedom
    if seeds > 1:
        terms.append((float(gains.var(ddof=1)) / seeds, seeds - 1))
        # That spread already holds each seed's luck on these documents, which must not count twice.
        test_noise = max(test_noise - shifts.var(axis=0, ddof=1).mean() / seeds, 0)
    terms.append((test_noise * documents / (documents - 1), documents - 1))

    def margin(log_level: float) -> float:
        tail = math.exp(log_level) / 2
        return math.sqrt(sum(variance * stdtrit(freedom, tail) ** 2 for variance, freedom in terms))

    smallest = math.log(1e-12)
    if abs(mean) <= margin(0):
        log_p = 0.0
    elif abs(mean) >= margin(smallest):
        log_p = smallest
    else:
        log_p = brentq(lambda log_level: margin(log_level) - abs(mean), smallest, 0)
    half = margin(math.log(_LEVEL))
    return Gain(mean, mean - half, mean + half, math.exp(log_p))


def holm(p_values: Sequence[float]) -> list[float]:
    """Corrected so that the level bounds the chance of any false finding, however the tests depend."""
    corrected, largest = [0.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        corrected[index] = largest = max(largest, min(1.0, (len(p_values) - rank) * p_values[index]))
    return corrected


def with_correction(cells: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Results whose verdicts allow for how many of them have a gain."""
    corrected = iter(holm([cell["gain"]["p"] for cell in cells if "gain" in cell]))

    def correct(gain: dict[str, Any], p: float) -> dict[str, Any]:
        alone = gain.get("verdict_alone", gain["verdict"])
        return {**gain, "p_corrected": p, "verdict_alone": alone, "verdict": alone if p < _LEVEL else UNCLEAR}

    return [
        {**cell, "gain": correct(cell["gain"], next(corrected))} if "gain" in cell else cell for cell in cells
    ]


def _resampled(run: Run, weights: NDArray[np.float64], score: Callable[[Counts], float]) -> list[float]:
    keys = sorted({key for counts in run for key in counts})
    table = np.array([[counts.get(key, 0) for key in keys] for counts in run])  # [documents, keys]
    return [score(_Totals(zip(keys, totals, strict=True))) for totals in (weights @ table).tolist()]


class _Totals(dict[str, float]):
    def __missing__(self, key: str) -> float:
        return 0
