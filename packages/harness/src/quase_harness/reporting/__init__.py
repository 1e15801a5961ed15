"""`harness report`: results -> tables -> one of five formats."""

from collections.abc import Callable
from pathlib import Path

from quase_harness.errors import UsageError, unknown_name
from quase_harness.lines import suffix_of
from quase_harness.reporting import page, tables, writers
from quase_harness.reporting.collecting import collect
from quase_harness.reporting.layout import Report

__all__ = ["Report", "collect", "writer"]

_WRITERS = {"csv": writers.spreadsheet, "html": page.html}
_SUFFIXES = {
    ".txt": "table",
    ".md": "markdown",
    ".tex": "latex",
    ".csv": "csv",
    ".html": "html",
    ".htm": "html",
}


def writer(format: str | None, output: Path | None) -> Callable[[Report], str]:
    if not format and output and suffix_of(output) not in _SUFFIXES:
        raise UsageError(f"Add --format, or give {output.name} one of the endings {', '.join(_SUFFIXES)}.")
    format = format.lower() if format else _SUFFIXES[suffix_of(output)] if output else "table"
    if format in writers.TEXT_FORMATS:
        return lambda report: writers.TEXT_FORMATS[format](tables.as_parts(report))
    if format not in _WRITERS:
        raise unknown_name("format", format, [*writers.TEXT_FORMATS, *_WRITERS])
    return _WRITERS[format]
