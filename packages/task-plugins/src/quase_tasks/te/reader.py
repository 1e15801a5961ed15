"""Tab-separated pairs under a header, as SICK publishes them."""

from collections.abc import Iterator
from pathlib import Path
from unicodedata import normalize

from quase_harness.data import Example, Skipped
from quase_harness.errors import FileError
from quase_harness.lines import read_rows

_COLUMNS = (
    ("sentence_a", "sentence1", "premise"),
    ("sentence_b", "sentence2", "hypothesis"),
    ("entailment_judgment", "gold_label", "label"),
)
_UNLABELLED = ("-", "-1")


def read_pairs(path: Path) -> Iterator[Example | Skipped]:
    rows = read_rows(path)
    line, header = next(rows, (None, []))
    header = [name.lower().replace(" ", "_") for name in header]
    columns = []
    for names in _COLUMNS:
        if not (found := [header.index(name) for name in names if name in header]):
            raise FileError(path, line, f"expected a tab-separated header with a column {' or '.join(names)}")
        columns.append(found[0])

    for line, cells in rows:
        if len(cells) <= max(columns) or any(cells[len(header) :]):
            raise FileError(path, line, f"expected {len(header)} tab-separated columns, found {len(cells)}")
        if empty := [header[column] for column in columns if not cells[column]]:
            raise FileError(path, line, f"the column {empty[0]} is empty")
        premise, hypothesis, label = (cells[column] for column in columns)
        label = normalize("NFKC", label).lower().rstrip(".")  # however it was typed, it is one class
        if label in _UNLABELLED:
            yield Skipped("the pair has no gold label")
        elif label.replace(".", "").isdecimal():
            raise FileError(
                path, line, f"the label {label} is a number, and corpora number theirs differently; use names"
            )
        elif label == header[columns[2]]:
            raise FileError(path, line, "the header appears again")
        else:
            yield Example([premise, hypothesis], label)
