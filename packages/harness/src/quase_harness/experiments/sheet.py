"""From the figures of a table's cells to its differences, its means and the evidence on its claims."""

from collections.abc import Iterator, Mapping
from functools import cache

from quase_harness.experiments.layout import Layout, Ordering, Place
from quase_harness.experiments.outcome import Claim, Evidence, Figure, Measured, Outcome, mean


class Sheet:
    def __init__(self, layout: Layout, measured: Mapping[Place, Measured | None]) -> None:
        self._layout, self._measured = layout, measured
        self._at, self._difference = cache(self._figure), cache(self._subtract)

    def outcome(self) -> Outcome:
        layout = self._layout
        figures = {
            (name, column): Figure(row.published.get(column), self._at((name, column)))
            for name, row in layout.rows.items()
            for column in layout.columns
        }
        claims = [Claim(each.text, list(self._evidence(each))) for each in layout.claims]
        return Outcome(figures, claims, layout.notes)

    def _figure(self, place: Place) -> Measured | None:
        """A mean is of differences, not the other way round, so that it has their intervals."""
        row, column = self._layout.rows[place[0]], self._layout.columns[place[1]]
        if row.mean or (row.parts and not column.mean):
            line, places = row, [(name, place[1]) for name in row.parts]
        elif column.parts:
            line, places = column, [(place[0], name) for name in column.parts]
        else:
            return self._measured.get(place)
        figures = [figure for each in places if (figure := self._at(each))]
        if len(figures) < len(places):
            return None
        if line.mean:
            return mean(figures)
        difference, error = self._difference(*places), 100 - figures[1].value
        if line.error_reduction and difference:
            return difference.scaled(100 / error) if error else None
        return difference

    def _subtract(self, higher: Place, lower: Place) -> Measured | None:
        first, second = self._at(higher), self._at(lower)
        return first - second if first and second else None

    def _evidence(self, claim: Ordering) -> Iterator[Evidence]:
        of_rows = self._layout.orders_rows(claim)
        for within in claim.within or (self._layout.columns if of_rows else self._layout.rows):
            for pair in claim.above:
                places = [(name, within) if of_rows else (within, name) for name in pair]
                if difference := self._difference(*places):
                    yield Evidence.positive(f"{pair[0]} above {pair[1]}: {within}", difference)
