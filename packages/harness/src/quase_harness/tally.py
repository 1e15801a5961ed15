"""Counts what a reader makes of a file."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from quase_harness.data import Changed, Context, Example, Skipped, length
from quase_harness.errors import FileError
from quase_harness.plugins import QASource, TargetTask


class Tally:
    """Iterating gives the file's contexts or examples; `facts` then accounts for every row."""

    def __init__(self, reader: QASource | TargetTask, paths: Sequence[Path]) -> None:
        self._reader, self._paths = reader, paths
        self._counts: Counter[str] = Counter()
        self._documents: set[str] = set()
        self._skipped: Counter[str] = Counter()
        self._changed: Counter[str] = Counter()
        self._labels: Counter[str] = Counter()

    def __iter__(self) -> Iterator[Context | Example]:
        for record in self._reader.read(*self._paths):
            match record:
                case Skipped(reason):
                    self._skipped[reason] += 1
                case Changed(reason):
                    self._changed[reason] += 1
                case _:
                    self._count(record)
                    yield record
        if not self._counts:
            skipped = "".join(f"; {count} skipped: {reason}" for reason, count in self._skipped.items())
            cause = f"the reader of '{self._reader.name}' found nothing to use{skipped}"
            raise FileError(self._paths[0], None, cause)

    def _count(self, record: Context | Example) -> None:
        self._documents.add(record.document)
        if isinstance(record, Context):
            self._check(record)
            self._counts["contexts"] += 1
            self._counts["questions"] += len(record.questions)
        elif isinstance(self._reader, TargetTask):
            labels = list(self._reader.labels(record))
            self._labels.update(labels)
            self._counts["items"] += 1
            self._counts["tokens"] += length(record.texts)
            self._counts["annotations"] += len(labels)

    def _check(self, context: Context) -> None:
        for question in context.questions:
            for start, end in question.answers:
                if not (0 <= start < end <= len(context.text) and context.text[start:end].strip()):
                    cause = f"the answer to {question.text!r} at [{start}, {end}) is not text of its context"
                    raise FileError(self._paths[0], None, cause)

    @property
    def facts(self) -> dict[str, Any]:
        labels = {"labels": dict(sorted(self._labels.items()))} if "items" in self._counts else {}
        return {
            **self._counts,
            "documents": len(self._documents - {""}),
            "skipped": dict(self._skipped),
            "changed": dict(self._changed),
            **labels,
        }
