"""The report for a terminal, Markdown, LaTeX and a spreadsheet."""

import csv
from collections.abc import Callable
from io import StringIO
from itertools import chain

from rich import box
from rich.console import Console
from rich.table import Column
from rich.table import Table as RichTable

from quase_harness import markup
from quase_harness.reporting.layout import Report
from quase_harness.reporting.tables import Parts, Table

_FIGURES = {
    "train_items": ("sizes", "train"),
    "test_items": ("sizes", "test"),
    "baseline": ("baseline", "mean"),
    "baseline_std": ("baseline", "std"),
    "score": ("score", "mean"),
    "score_std": ("score", "std"),
    "gain": ("gain", "mean"),
    **{key: ("gain", key) for key in ("low", "high", "p", "p_corrected", "verdict")},
    "qa_em": ("qa", "em"),
    "qa_f1": ("qa", "f1"),
    "seconds": ("cost", "seconds"),
    "bytes": ("cost", "bytes"),
}
_PLAIN = ("source", "encoder", "task", "corpus", "status", "metric", "sample", "error")


def terminal(parts: Parts) -> str:
    def draw(table: Table) -> str:
        header, *rows = _escaped(table, markup.terminal)
        columns = (
            Column(name, justify="left" if at < table.names else "right") for at, name in enumerate(header)
        )
        drawn = RichTable(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for row in rows:
            drawn.add_row(*row)
        # Wide enough for any table: a terminal that wraps loses less than a cut figure does.
        Console(file=(text := StringIO()), width=10_000, markup=False, emoji=False, color_system=None).print(
            drawn
        )
        return f"{markup.terminal(table.title)}\n\n{text.getvalue().rstrip()}"

    return _document(parts, draw, markup.terminal)


def markdown(parts: Parts) -> str:
    def draw(table: Table) -> str:
        header, *rows = _escaped(table, markup.markdown)
        rule = [":--" if at < table.names else "--:" for at in range(len(header))]
        lines = (f"| {' | '.join(row)} |" for row in (header, rule, *rows))
        return "\n".join([f"### {markup.markdown(table.title)}", "", *lines])

    return _document(parts, draw, markup.markdown)


def latex(parts: Parts) -> str:
    def draw(table: Table) -> str:
        header, *rows = (" & ".join(row) + r" \\" for row in _escaped(table, markup.latex))
        columns = "l" * table.names + "r" * (len(table.header) - table.names)
        return "\n".join(
            [
                r"\begin{table}\centering\small",
                rf"\caption{{{markup.latex(table.title)}}}",
                rf"\begin{{tabular}}{{{columns}}}",
                *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
                r"\end{tabular}",
                r"\end{table}",
            ]
        )

    return "% Needs \\usepackage{booktabs}\n" + _document(parts, draw, markup.latex)


def spreadsheet(report: Report) -> str:
    """A row for each cell, with its figures unrounded."""
    options = sorted({option for cell in report.cells for option in cell["request"]}.difference(_PLAIN))
    writer = csv.writer(text := StringIO(), lineterminator="\n")
    writer.writerow(map(markup.spreadsheet, [*_PLAIN, *_FIGURES, *options]))
    for cell in (each.result for each in report.placed):
        row = [
            *map(cell.get, _PLAIN),
            *((cell.get(group) or {}).get(key) for group, key in _FIGURES.values()),
            *(
                " ".join(each) if isinstance(each, list) else each
                for each in map(cell["request"].get, options)
            ),
        ]
        writer.writerow(markup.spreadsheet(each) if isinstance(each, str) else each for each in row)
    return text.getvalue()


def _escaped(table: Table, escape: Callable[[str], str]) -> list[list[str]]:
    return [list(map(escape, row)) for row in (table.header, *table.rows)]


def _document(parts: Parts, draw: Callable[[Table], str], escape: Callable[[str], str]) -> str:
    texts = ([draw(each), escape(each.note)] if isinstance(each, Table) else [escape(each)] for each in parts)
    return "\n\n".join(filter(None, chain(*texts))) + "\n"


TEXT_FORMATS = {"table": terminal, "markdown": markdown, "latex": latex}
