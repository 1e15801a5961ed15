"""Lines and tables on standard output, for the built-in commands and those of plugins."""

from collections.abc import Mapping
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

Document = Mapping[str, Any]

# Names and labels come from users' files, so nothing is read as markup.
console = Console(markup=False, highlight=False, emoji=False)


def new_table(first: str, *others: str, justify: Any = "right") -> Table:
    table = Table(first, box=box.SIMPLE_HEAD)
    for name in others:
        table.add_column(name, justify=justify, overflow="fold")
    return table


def cell(value: object) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {cell(each)}" for key, each in value.items())
    return (
        f"{value:.2f}" if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else str(value)
    )


def line(text: str, style: str | None = None) -> None:
    console.print(text, style=style, soft_wrap=True)


def notes(result: Document) -> None:
    for note in result["notes"]:
        line(f"Note: {note}", "yellow")


def grid(corner: str, rows: Mapping[str, Document]) -> None:
    """Rows that have the same keys."""
    if rows:
        table = new_table(corner, *next(iter(rows.values())))
        for name, row in rows.items():
            table.add_row(name, *map(cell, row.values()))
        console.print(table)
