"""Rows under a header, separated by tabs, commas, semicolons or bars."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path

from quase_harness.data import LONGEST_TEXT
from quase_harness.errors import FileError
from quase_harness.lines import read_chunks, read_lines, unquoted
from quase_harness.records.forms import Form, closest, columns, lacking

_LINES_TO_HEADER = 30
_LONGEST_HEADER = 10_000


@dataclass(frozen=True)
class _Header:
    line: int
    delimiter: str
    spaced: bool
    """Typed as `a, b, c`. Otherwise a leading space is text, and offsets count it."""
    names: tuple[str, ...]
    needed: int
    """A row may lose empty cells at its end, but not the last of those that are required."""


def read_delimited(path: Path, forms: tuple[type[Form], ...]) -> Iterator[tuple[int, dict[str, str | None]]]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_TEXT))
    header = _find_header(path, forms)
    width, headings = len(header.names), [name.casefold() for name in header.names]
    quoted = header.delimiter != "\t" or _quotes_are_csv(path, header)
    for line, cells in _quoted_rows(path, header) if quoted else _literal_rows(path, header):
        bare = [cell.strip() for cell in cells]
        if not any(bare) or [cell[:100].lstrip("\ufeff").casefold() for cell in bare[:width]] == headings:
            continue  # files that were joined repeat their header
        if len(cells) < header.needed or any(bare[width:]):
            hint = f"; a cell that holds {header.delimiter!r} needs quotes" if len(cells) > width else ""
            raise FileError(path, line, f"expected {width} columns, found {len(cells)}{hint}")
        values = (cell if filled else None for cell, filled in zip(cells[:width], bare, strict=False))
        yield line, dict(zip_longest(header.names, values))


def _find_header(path: Path, forms: tuple[type[Form], ...]) -> _Header:
    """The first line that names a form's columns. Above it may stand a title, but no row."""
    above: list[tuple[int, str]] = []
    nearest: tuple[int, int | None, str] = (-1, None, "the file is empty")
    for line, text in islice((each for each in read_lines(path) if each[1].strip()), _LINES_TO_HEADER):
        for delimiter in ",\t;|":
            names = _cells(text, delimiter)
            try:
                form, lacks, have = closest(forms, names)
            except ValueError as error:
                raise FileError(path, line, str(error)) from None
            if not lacks:
                for number, title in above:
                    if sum(map(bool, _cells(title, delimiter))) >= len(names):
                        raise FileError(path, number, f"this row stands above the header on line {line}")
                needed = max(names.index(name) for _, name, required in columns(form, names) if required)
                return _Header(line, delimiter, f"{delimiter} " in text, names, needed + 1)
            if have > nearest[0]:
                nearest = (have, line, f"the file needs a header: {lacking(lacks, names)}")
        above.append((line, text))
    raise FileError(path, *nearest[1:])


def _cells(line: str, delimiter: str) -> tuple[str, ...]:
    (cells,) = csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True)
    while cells and not cells[-1].strip():
        cells.pop()
    return tuple(cell.strip() for cell in cells)


def _quoted_rows(path: Path, header: _Header) -> Iterator[tuple[int, list[str]]]:
    lines = (text for _, text in islice(read_chunks(path), header.line, None))
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=header.spaced, strict=True)
    line = header.line + 1
    try:
        for cells in reader:
            yield line, cells
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        cause = (
            f"a cell is past the limit of {LONGEST_TEXT:,} characters"
            if "limit" in str(error)
            else f"a quote is not closed, or stands inside a quoted cell without being doubled ({error})"
        )
        raise FileError(path, line, cause) from None


def _quotes_are_csv(path: Path, header: _Header) -> bool:
    """Spreadsheets quote tab-separated cells. Corpora do not, and a stray quote would swallow rows."""
    try:
        cells = (cell for _, cells in _quoted_rows(path, header) for cell in cells)
        return not any("\n" in cell and "\t" in cell for cell in cells)
    except FileError:
        return False


def _literal_rows(path: Path, header: _Header) -> Iterator[tuple[int, list[str]]]:
    for line, text in islice(read_lines(path), header.line, None):
        yield line, [unquoted(cell) for cell in text.split("\t")]
