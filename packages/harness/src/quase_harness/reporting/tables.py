"""A report as tables of plain text, which each format then escapes and draws."""

from collections.abc import Sequence
from dataclasses import dataclass

from quase_harness.jobs import Facts
from quase_harness.reporting.layout import Grid, Placed, Report, grouped
from quase_harness.statistics import UNCLEAR

_CELLS_NAMED = 6


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    names: int = 1
    """How many columns, from the left, hold names rather than figures."""
    note: str = ""


Parts = Sequence[Table | str]
"""Tables and paragraphs."""


def of_grid(grid: Grid) -> Table:
    form, means = "+.2f" if grid.has_gains else ".2f", grid.means
    rows = [
        [
            name,
            *(headline(row.get(column)) for column in grid.columns),
            *([f"{means[name]:{form}}"] if means else []),
        ]
        for name, row in grid.rows.items()
    ]
    header = ["source" if grid.has_gains else "encoder", *grid.columns, *(["mean"] if means else [])]
    return Table(grid.title, header, rows, note=grid.note)


def of_cells(report: Report) -> Table:
    header = ["cell", "metric", "without QA", "with QA", "gain", "95% interval", "Holm p", "verdict"]
    rows = []
    for cell in report.placed:
        if gain := cell.result.get("gain"):
            scores = [f"{cell.result[arm]['mean']:.2f}" for arm in ("baseline", "score")]
            p = f"{gain['p_corrected']:.2g}"
            rows.append(
                [
                    cell.name,
                    cell.result["metric"],
                    *scores,
                    headline(cell),
                    interval(gain),
                    p,
                    gain["verdict"],
                ]
            )
    return Table("Each comparison", header, rows, names=2)


def everything(report: Report) -> list[Table]:
    return [table for table in (*map(of_grid, report.grids), of_cells(report)) if table.rows]


def as_parts(report: Report) -> Parts:
    return [*everything(report), *report.notes, *failures(report)]


def failures(report: Report) -> list[str]:
    """Cells that failed for one cause are told together."""
    lines = []
    failed = (cell for cell in report.placed if "error" in cell.result)
    for cause, cells in grouped(failed, lambda cell: cell.result["error"]).items():
        more = f" and {len(cells) - _CELLS_NAMED} more" if len(cells) > _CELLS_NAMED else ""
        lines.append(f"Failed: {'; '.join(cell.name for cell in cells[:_CELLS_NAMED])}{more}. {cause}")
    return lines


def headline(cell: Placed | None) -> str:
    if not (cell and cell.done):
        return cell.result["status"] if cell else "not run"
    if not (gain := cell.result.get("gain")):
        return f"{cell.value:.2f}"
    return f"{cell.value:+.2f}" + "*" * sum(gain[key] != UNCLEAR for key in ("verdict", "verdict_alone"))


def interval(gain: Facts) -> str:
    return f"{gain['low']:+.2f} to {gain['high']:+.2f}"
