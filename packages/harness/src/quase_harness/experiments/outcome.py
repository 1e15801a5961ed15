"""What an experiment finds."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple, Self

AGREES, DISAGREES, UNCLEAR = "agrees", "disagrees", "unclear"


@dataclass(frozen=True)
class Measured:
    value: float
    margin: float | None = None
    """Half of its 95% interval, where it has one."""

    def __sub__(self, other: Measured) -> Measured:
        return Measured(self.value - other.value, _joint_margin([self, other]))

    def scaled(self, factor: float) -> Measured:
        return Measured(factor * self.value, self.margin and abs(factor) * self.margin)


def mean(figures: Sequence[Measured]) -> Measured:
    margin = _joint_margin(figures)
    return Measured(fmean(each.value for each in figures), margin and margin / len(figures))


def _joint_margin(figures: Sequence[Measured]) -> float | None:
    """Of a sum, whose terms are taken to be independent."""
    margins = [each.margin for each in figures if each.margin is not None]
    return math.hypot(*margins) if len(margins) == len(figures) else None


class Figure(NamedTuple):
    published: float | str | None
    measured: Measured | str | None
    """None if it was not run."""


class Evidence(NamedTuple):
    what: str
    outcome: str
    difference: Measured | None = None

    @classmethod
    def positive(cls, what: str, difference: Measured) -> Self:
        """The paper has this difference above zero. Without an interval, its sign decides."""
        clear = abs(difference.value) > (difference.margin or 0)
        return cls(what, (AGREES if difference.value > 0 else DISAGREES) if clear else UNCLEAR, difference)

    @classmethod
    def of(cls, what: str, *, agrees: bool) -> Self:
        return cls(what, AGREES if agrees else DISAGREES)


class Claim(NamedTuple):
    text: str
    evidence: Sequence[Evidence]

    @property
    def verdict(self) -> str:
        counts = Counter(each.outcome for each in self.evidence)
        if counts[AGREES]:
            return "mixed" if counts[DISAGREES] else "holds in part" if counts[UNCLEAR] else "holds"
        return "fails" if counts[DISAGREES] else UNCLEAR if counts else "not tested"


class Outcome(NamedTuple):
    figures: Mapping[tuple[str, str], Figure]
    """By row and column."""
    claims: Sequence[Claim]
    notes: Sequence[str] = ()
