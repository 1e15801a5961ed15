"""From a file of any of the formats to what a reader makes of its records."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from quase_harness.data import Skipped
from quase_harness.errors import FileError, describe_place
from quase_harness.lines import read_chunks, suffix_of
from quase_harness.records.delimited import read_delimited
from quase_harness.records.forms import Form, closest, explain, lacking
from quase_harness.records.json_stream import read_json
from quase_harness.records.parquet import read_parquet


def is_structured(path: Path) -> bool:
    """Whether this is JSON or Parquet rather than lines of columns. Other names are judged by content."""
    if (suffix := suffix_of(path)) in (".csv", ".tsv"):
        return False
    if suffix in (".json", ".jsonl", ".ndjson", ".parquet"):
        return True
    start = ""
    for _, chunk in read_chunks(path, 100):
        if len(start := start + "".join(chunk.split())) > 2:
            break
    return start.startswith(('{"', '[{"'))


def read_records[T](path: Path, forms: Mapping[type[Form], Callable[[Any], Iterable[T]]]) -> Iterator[T]:
    """Each record goes to the function of the first form whose required fields it has."""
    known = tuple(forms)

    def convert(record: Any) -> Iterable[T]:
        if not isinstance(record, dict):
            raise ValueError(f"expected an object with named fields, not {record!r:.60}")
        form, lacks, _ = closest(known, tuple(record))
        if lacks:
            raise ValueError(lacking(lacks, list(record)))
        return forms[form](form.model_validate(record))

    if suffix_of(path) == ".parquet":
        return read_each(path, read_parquet(path, known), convert)
    return read_each(path, read_json(path) if is_structured(path) else read_delimited(path, known), convert)


def read_each[T](
    path: Path, records: Iterable[tuple[int | str, Any]], convert: Callable[[Any], Iterable[T]]
) -> Iterator[T]:
    """A `ValueError` from `convert` becomes a `FileError`. Both it and a `Skipped` get the record's place."""
    for place, record in records:
        try:
            for made in convert(record):
                if isinstance(made, Skipped):
                    made = replace(made, where=", ".join(filter(None, (describe_place(place), made.where))))
                yield made
        except ValueError as error:
            cause = explain(error) if isinstance(error, ValidationError) else str(error)
            raise FileError(path, place, cause) from None
