"""Text files, line by line."""

import gzip
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from quase_harness.errors import FileError

_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each line of a UTF-8 file (gzipped if named `.gz`) without its ending, numbered from 1."""
    return ((number, line.rstrip("\n")) for number, line in read_chunks(path))


def read_chunks(path: Path, longest: int = -1) -> Iterator[tuple[int, str]]:
    """Lines with their endings. One of more than `longest` characters comes in parts."""
    opener = gzip.open if is_gzipped(path) else open
    number = 1
    try:
        # Undecodable bytes pass as surrogates, so that the error can name their line.
        with opener(path, "rt", encoding="utf-8-sig", errors="surrogateescape") as file:
            while chunk := file.readline(longest):
                chunk.encode()
                yield number, chunk
                number += chunk[-1] == "\n"
    except UnicodeEncodeError:
        raise FileError(path, number, "this is not UTF-8 text; save the file as UTF-8") from None
    except (OSError, EOFError, zlib.error) as error:
        raise FileError(path, None, getattr(error, "strerror", None) or str(error)) from None


def read_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The trimmed cells of each tab-separated row that is not empty.

    A row is always one line: corpora leave quotes unclosed, and a CSV reader would run on into the
    next rows. Only a cell that is wholly quoted, as a spreadsheet writes it, loses its quotes.
    """
    for number, line in read_lines(path):
        cells = [unquoted(cell.strip()).strip() for cell in line.split("\t")]
        if any(cells):
            yield number, cells


def read_json(path: Path) -> Any:
    try:
        return json.loads("\n".join(line for _, line in read_lines(path)))
    except json.JSONDecodeError as error:
        raise FileError(path, error.lineno, f"this is not valid JSON: {error.msg}") from None


def write_whole(path: Path, texts: Iterable[str]) -> int:
    """Returns the number of texts. The file (gzipped if named `.gz`) appears whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as scratch:
        partial = Path(scratch, path.name)
        with (gzip.open if is_gzipped(path) else open)(partial, "wt", encoding="utf-8", newline="\n") as file:
            count = sum(file.write(text) >= 0 for text in texts)
        partial.replace(path)
    return count


def unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def suffix_of(path: Path) -> str:
    """`.csv` for both `a.CSV` and `a.csv.gz`."""
    return Path(path.stem if is_gzipped(path) else path).suffix.lower()
