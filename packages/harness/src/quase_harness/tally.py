"""Counts and checks what a reader makes of a file."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from quase_harness.data import Changed, Context, Counted, Example, Skipped, checked_text, joined, length
from quase_harness.errors import FileError
from quase_harness.files import files_in
from quase_harness.merging import merged
from quase_harness.plugins import QASource, TargetTask

_PLACES_PER_REASON = 5


class Tally:
    """Iterating gives the file's contexts or examples; `facts` then accounts for every row."""

    def __init__(self, reader: QASource | TargetTask, paths: Sequence[Path]) -> None:
        self._reader, self._paths = reader, paths
        self._totals: Counter[str] = Counter()
        self._by_name: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._skipped_at: defaultdict[str, list[str]] = defaultdict(list)
        self._documents: set[int] = set()

    def __iter__(self) -> Iterator[Context | Example]:
        records = merged(self._sifted()) if isinstance(self._reader, QASource) else self._sifted()
        for record in records:
            self._count(record)
            yield record
        if not (self._totals["questions"] or self._totals["items"]):
            skipped = "".join(f"; {line}" for line in describe_skips(self.facts))
            cause = f"the reader of '{self._reader.name}' found nothing to use{skipped}"
            raise FileError(self._paths[0], None, cause)

    def _sifted(self) -> Iterator[Any]:
        path, *companions = self._paths
        files = files_in(path, self._reader) or [path]
        for record in (record for file in files for record in self._reader.read(file, *companions)):
            match record:
                case Skipped(reason, where):
                    self._by_name["skipped"][reason] += 1
                    if where and len(self._skipped_at[reason]) < _PLACES_PER_REASON:
                        self._skipped_at[reason].append(where)
                case Changed(reason):
                    self._by_name["changed"][reason] += 1
                case Counted(name, count):
                    self._by_name["counts"][name] += count
                case _:
                    try:
                        _check(record)
                    except ValueError as error:
                        raise FileError(self._paths[0], None, str(error)) from None
                    yield record

    def _count(self, record: Context | Example) -> None:
        if record.document:
            self._documents.add(hash(record.document))
        if record.split:
            self._by_name["splits"][record.split] += 1
        if isinstance(record, Context):
            self._totals["contexts"] += 1
            self._totals["questions"] += len(record.questions)
            self._totals["unanswerable"] += sum(not question.answers for question in record.questions)
        elif isinstance(self._reader, TargetTask):
            labels = list(self._reader.labels(record))
            self._by_name["labels"].update(labels)
            self._totals["items"] += 1
            self._totals["tokens"] += length(record.texts)
            self._totals["annotations"] += len(labels)

    @property
    def facts(self) -> dict[str, Any]:
        kinds = ["skipped", "changed", "counts", "splits", *(["labels"] if "items" in self._totals else [])]
        return {
            **self._totals,
            "documents": len(self._documents),
            **{kind: dict(sorted(self._by_name[kind].items())) for kind in kinds},
            "skipped_at": dict(self._skipped_at),
        }


def describe_skips(facts: dict[str, Any]) -> Iterator[str]:
    for reason, count in facts["skipped"].items():
        places = facts["skipped_at"].get(reason)
        yield f"skipped {count:,}: {reason}" + (f" (first at {places[0]})" if places else "")


def _check(record: Context | Example) -> None:
    if isinstance(record, Example):
        for text in record.texts:
            checked_text(joined(text))
        return
    checked_text(record.text)
    for question in record.questions:
        for start, end in question.answers:
            if not (0 <= start < end <= len(record.text) and record.text[start:end].strip()):
                raise ValueError(
                    f"the answer to {question.text!r} at [{start}, {end}) is not text of its context"
                )
