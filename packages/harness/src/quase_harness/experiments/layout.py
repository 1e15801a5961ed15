"""An experiment's file: a matrix file whose cells are laid out in rows and columns."""

from functools import cached_property
from pathlib import Path
from typing import Any, Self

from quase_harness.errors import UsageError, unknown_name
from quase_harness.grid.reading import Options, matrix_of, opened, tables_of, tidy, with_files
from quase_harness.settings import Settings

Place = tuple[str, str]
"""A row and a column."""


class Line(Settings):
    """A row or a column. Its figures come from cells with its `options`, or else from other lines."""

    options: Options = {}
    published: dict[str, float] = {}
    """Of a row, by column."""
    show: str | None = None
    """One of the metric's other figures, such as `em`."""
    asked: str | None = None
    """The source whose dev questions a pre-trained encoder is scored on."""
    only: dict[str, str | tuple[int, int]] = {}
    difference: tuple[str, str] | None = None
    error_reduction: tuple[str, str] | None = None
    mean: tuple[str, ...] = ()

    @classmethod
    def of(cls, table: dict[str, Any], across: list[str]) -> Self:
        own = {name: table.pop(name) for name in cls.model_fields if name in table}
        if isinstance(published := own.get("published"), list):
            if len(published) != len(across):
                raise UsageError(f"'published' needs a figure for each of: {', '.join(across)}")
            own["published"] = dict(zip(across, published, strict=True))
        return cls.parse({**own, "options": tidy(table)})

    @property
    def parts(self) -> tuple[str, ...]:
        return self.mean or self.difference or self.error_reduction or ()


class Ordering(Settings):
    """A claim that some rows lie above others within some columns, or the other way round."""

    text: str
    above: list[tuple[str, str]]
    within: list[str] = []
    """All, if none is named."""


class _Text(Settings):
    title: str = ""
    notes: list[str] = []
    claims: list[Ordering] = []


class Layout:
    def __init__(self, file: Path) -> None:
        self._file = file
        with opened(file) as content:
            text = _Text.parse({name: content.pop(name) for name in _Text.model_fields if name in content})
            self.title, self.notes, self.claims = text.title or file.stem, text.notes, text.claims
            rows, columns = tables_of(content, "rows", "BERT"), tables_of(content, "columns", "NER")
            self.rows = {name: Line.of(table, list(columns)) for name, table in rows.items()}
            self.columns = {name: Line.of(table, []) for name, table in columns.items()}
            self._common, self._special = matrix_of(content)
            self._check()

    def _check(self) -> None:
        if not (self.rows and self.columns):
            raise UsageError(
                "an experiment needs [rows] and [columns]; for a plain matrix, use `harness matrix`"
            )
        for kind, lines in (("row", self.rows), ("column", self.columns)):
            for at, line in enumerate(lines.values()):
                _require(f"earlier {kind}", line.parts, list(lines)[:at])
                _require("column", tuple(line.published), list(self.columns))
        for claim in self.claims:
            ordered, others = (
                (self.rows, self.columns) if self.orders_rows(claim) else (self.columns, self.rows)
            )
            _require("row or column", tuple(name for pair in claim.above for name in pair), list(ordered))
            _require("row or column", tuple(claim.within), list(others))

    def orders_rows(self, claim: Ordering) -> bool:
        return all(higher in self.rows for higher, _ in claim.above)

    @cached_property
    def cells(self) -> dict[Place, Options]:
        """A row's options come before a column's, and those before the `[for.NAME]` tables."""
        cells = {}
        for row, column in ((row, column) for row in self.rows for column in self.columns):
            if not (self.rows[row].parts or self.columns[column].parts):
                own = self.columns[column].options | self.rows[row].options
                chosen: Options = {}
                for kind in ("task", "encoder", "source"):
                    name = str((self._common | chosen | own).get(kind))
                    chosen = self._special.get(name, {}) | chosen
                cells[row, column] = with_files(self._common | chosen | own, self._file, None)
        return cells


def _require(kind: str, names: tuple[str, ...], known: list[str]) -> None:
    if missing := [name for name in names if name not in known]:
        raise unknown_name(kind, missing[0], known)
