"""An experiment that one TOML file describes. The file is read only when it is needed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from quase_harness.experiments.outcome import Measured, Outcome
from quase_harness.plugins import Experiment

if TYPE_CHECKING:
    from quase_harness.experiments.layout import Layout, Line


class TableExperiment(Experiment):
    def __init__(self, file: Path, open_setup: Path | None = None) -> None:
        self._file, self.name, self.open_setup = file, file.stem, open_setup

    @cached_property
    def _layout(self) -> Layout:
        from quase_harness.experiments.layout import Layout

        return Layout(self._file)

    @property
    def description(self) -> str:  # type: ignore[override]
        return self._layout.title

    def cells(self, *, paper: bool) -> list[dict[str, Any]]:
        return list(self._layout.cells.values())

    def judge(
        self, results: Sequence[Mapping[str, Any]], options: Mapping[str, Any], *, paper: bool
    ) -> Outcome:
        from quase_harness.experiments.sheet import Sheet

        layout = self._layout
        measured = {
            (row, column): self.measure(result, layout.rows[row], layout.columns[column])
            for (row, column), result in zip(layout.cells, results, strict=True)
            if result["status"] == "done"
        }
        return Sheet(layout, measured).outcome()

    def measure(self, result: Mapping[str, Any], row: Line, column: Line) -> Measured | None:
        from quase_harness.experiments.scores import score_of

        show, asked = row.show or column.show or "score", row.asked or column.asked
        return score_of(result, show, asked, column.only | row.only)
