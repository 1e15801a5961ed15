"""JSON records: one to a line, a list of them, or an object whose `data` is such a list."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ijson

from quase_harness.data import LONGEST_TEXT
from quase_harness.errors import FileError
from quase_harness.lines import read_chunks, read_lines

_CHUNK = 2**20
_QUOTE = re.compile(r'(?<!\\)"')


def read_json(path: Path) -> Iterator[tuple[int | str, Any]]:
    line = 1

    def chunks() -> Iterator[bytes]:
        nonlocal line
        unbroken = 0
        for line, chunk in read_chunks(path, _CHUNK):
            # The parser reads an unfinished string again with every chunk. An escape takes 6 characters.
            unbroken = unbroken + _CHUNK if len(chunk) == _CHUNK and not _QUOTE.search(chunk) else 0
            if unbroken > 6 * LONGEST_TEXT:
                raise FileError(path, line, f"a text is past the limit of {LONGEST_TEXT:,} characters")
            yield chunk.encode()

    try:
        if prefix := _list_of_records(chunks()):
            records = ijson.items(ijson.from_iter(chunks()), prefix, use_float=True, multiple_values=True)
            yield from ((f"entry {number}", record) for number, record in enumerate(records, 1))
            return
    except ijson.JSONError as error:
        raise FileError(path, line, f"this is not valid JSON: {str(error).splitlines()[0]}") from None
    for line, text in read_lines(path):
        if text.strip():
            try:
                yield line, json.loads(text)
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", error)
                raise FileError(path, line, f"this line is not one whole JSON object: {cause}") from None


def _list_of_records(chunks: Iterator[bytes]) -> str | None:
    """Its place as ijson names it, or nothing if the first object is itself a record."""
    for prefix, event, _ in ijson.parse(ijson.from_iter(chunks), multiple_values=True):
        if event == "start_array" and prefix.lower() in ("", "data"):
            return f"{prefix}.item".lstrip(".")
        if event == "end_map" and not prefix:
            break
    return None
