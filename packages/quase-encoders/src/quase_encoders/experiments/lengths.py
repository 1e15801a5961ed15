"""Figure 3, whose second half counts the QA pairs on sentences of each length."""

from __future__ import annotations

from collections.abc import Mapping
from statistics import fmean
from typing import TYPE_CHECKING, Any

from quase_harness.experiments.outcome import Measured
from quase_harness.experiments.table import TableExperiment

if TYPE_CHECKING:
    from quase_harness.experiments.layout import Line


class ByLength(TableExperiment):
    def measure(self, result: Mapping[str, Any], row: Line, column: Line) -> Measured | None:
        from quase_harness.experiments.scores import answers_of, has

        if column.show not in ("train", "dev"):
            return super().measure(result, row, column)
        contexts = (each for saved in answers_of(result) for each in saved["contexts"][column.show])
        pairs = [each["questions"] for each in contexts if has(each, row.only)]
        return Measured(fmean(pairs)) if pairs else None
