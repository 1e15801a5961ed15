"""Contexts and examples on disk, as memory-mapped Hugging Face `datasets`."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, chain
from pathlib import Path
from typing import TYPE_CHECKING

from quase_harness.data import Context, Example, Input, Question
from quase_harness.fingerprint import data_digest

if TYPE_CHECKING:
    from datasets import Dataset

Row = dict[str, str]
"""Every column is a string, JSON where there is structure, so that a plugin declares no schema."""

_FILE = "table.arrow"
_ROWS_PER_BATCH = 256


def write(folder: Path, rows: Iterable[Row]) -> int:
    """Returns the number of rows. Without any, no file is written."""
    import pyarrow as pa

    batches = map(pa.RecordBatch.from_pylist, batched(rows, _ROWS_PER_BATCH, strict=False))
    if (first := next(batches, None)) is None:
        return 0
    count = 0
    with pa.ipc.new_stream(str(folder / _FILE), first.schema) as writer:
        for batch in chain([first], batches):
            writer.write_batch(batch)
            count += batch.num_rows
    return count


def open_table(*folders: Path) -> Dataset:
    """The tables one after another."""
    from datasets import Dataset, concatenate_datasets

    first, *others = (Dataset.from_file(str(folder / _FILE)) for folder in folders)
    return concatenate_datasets([first, *others]) if others else first


def rows(*folders: Path, chosen: Sequence[int] | None = None) -> Iterator[Row]:
    table = open_table(*folders).with_format("arrow")
    numbers = range(len(table)) if chosen is None else chosen
    for start in range(0, len(numbers), _ROWS_PER_BATCH):
        yield from table[numbers[start : start + _ROWS_PER_BATCH]].to_pylist()


def to_row(record: Context | Example) -> Row:
    texts = [record.text] if isinstance(record, Context) else record.texts
    # Named by its text, a row with no document stays with its duplicates.
    row = {"document": record.document or data_digest(texts)[:16], "split": record.split}
    if isinstance(record, Context):
        return {**row, "texts": json.dumps(texts), "questions": questions_to_json(record.questions)}
    fields = {"texts": texts, "target": record.target, "given": record.given}
    return {**row, **{name: json.dumps(value) for name, value in fields.items()}}


def questions_to_json(questions: Iterable[Question]) -> str:
    return json.dumps([[question.text, question.answers] for question in questions])


def questions_from_json(text: str) -> list[Question]:
    return [Question(asked, [(start, end) for start, end in spans]) for asked, spans in json.loads(text)]


def draw(folder: Path, size: int, seed: int) -> list[int]:
    """Random rows, in the table's order. For one seed, a smaller draw lies inside a larger one."""
    import numpy as np

    return sorted(np.random.default_rng(seed).permutation(len(open_table(folder)))[:size].tolist())


def inputs(folder: Path, chosen: Sequence[int] | None = None) -> Iterator[Input]:
    return (json.loads(row["texts"]) for row in rows(folder, chosen=chosen))


def contexts(folder: Path, chosen: Sequence[int] | None = None) -> Iterator[Context]:
    for row in rows(folder, chosen=chosen):
        yield Context(json.loads(row["texts"])[0], questions_from_json(row["questions"]), row["document"])


def examples(folder: Path, chosen: Sequence[int]) -> list[Example]:
    return [
        Example(
            json.loads(row["texts"]), json.loads(row["target"]), json.loads(row["given"]), row["document"]
        )
        for row in rows(folder, chosen=chosen)
    ]
