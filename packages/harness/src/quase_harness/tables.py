"""Contexts and examples on disk, as memory-mapped Hugging Face `datasets`."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from quase_harness.data import Context, Example, Input, Question
from quase_harness.fingerprint import data_digest

if TYPE_CHECKING:
    from datasets import Dataset

Row = dict[str, str]
"""Every column is a string, JSON where there is structure, so that a plugin declares no schema."""

_FILE = "table.arrow"
_ROWS_PER_WRITE = 1000


def write(folder: Path, rows: Iterable[Row]) -> None:
    """Write at least one row."""
    import pyarrow as pa

    remaining = iter(rows)
    batch = pa.RecordBatch.from_pylist(list(islice(remaining, _ROWS_PER_WRITE)))
    with pa.ipc.new_stream(str(folder / _FILE), batch.schema) as writer:
        while batch.num_rows:
            writer.write_batch(batch)
            batch = pa.RecordBatch.from_pylist(list(islice(remaining, _ROWS_PER_WRITE)))


def open_table(folder: Path) -> Dataset:
    from datasets import Dataset

    return Dataset.from_file(str(folder / _FILE))


def rows(folder: Path, chosen: Sequence[int] | None = None) -> Iterator[Row]:
    table = open_table(folder).with_format("arrow")
    numbers = range(len(table)) if chosen is None else chosen
    for start in range(0, len(numbers), _ROWS_PER_WRITE):
        yield from table[numbers[start : start + _ROWS_PER_WRITE]].to_pylist()


def to_row(record: Context | Example) -> Row:
    fields: dict[str, Any]
    if isinstance(record, Context):
        questions = [[question.text, question.answers] for question in record.questions]
        fields = {"texts": [record.text], "questions": questions}
    else:
        fields = {"texts": record.texts, "target": record.target, "given": record.given}
    # Named by its text, a row with no document stays with its duplicates.
    document = record.document or data_digest(fields["texts"])[:16]
    return {"document": document, **{name: json.dumps(value) for name, value in fields.items()}}


def inputs(folder: Path) -> Iterator[Input]:
    return (json.loads(row["texts"]) for row in rows(folder))


def contexts(folder: Path) -> Iterator[Context]:
    for row in rows(folder):
        questions = [
            Question(text, [(a, b) for a, b in spans]) for text, spans in json.loads(row["questions"])
        ]
        yield Context(json.loads(row["texts"])[0], questions, row["document"])


def examples(folder: Path, chosen: Sequence[int]) -> list[Example]:
    return [
        Example(
            json.loads(row["texts"]), json.loads(row["target"]), json.loads(row["given"]), row["document"]
        )
        for row in rows(folder, chosen)
    ]
