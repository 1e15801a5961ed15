"""Which files a source or a task is read from, and the table of each split."""

from collections.abc import Mapping
from pathlib import Path

from quase_harness.corpus import Corpus
from quase_harness.errors import UsageError
from quase_harness.files import DataFolder
from quase_harness.fingerprint import file_digest
from quase_harness.plugins import QASource, TargetTask
from quase_harness.steps import reading
from quase_harness.store import Facts, Step, Store


class Splits:
    def __init__(
        self,
        reader: QASource | TargetTask,
        corpus: Corpus,
        given: Mapping[str, Path | None],
        *,
        sample: bool,
        data: DataFolder,
        store: Store,
    ) -> None:
        """`given` has a key for each split that is needed, with the user's file for it if there is one."""
        self.tables: dict[str, Step] = {}
        self.files: dict[str, Facts] = {}
        self.notes: list[str] = []
        option = "--source-" if isinstance(reader, QASource) else "--"
        own_corpus = isinstance(reader, TargetTask) and given["train"]
        # The user's files go first, so that a mistake in one does not wait for a download.
        for split in sorted(given, key=lambda split: not given[split]):
            path = given[split]
            if not (path or own_corpus):
                if sample:
                    path = reader.sample.get(split)
                elif split in corpus.files:
                    path = data.locate(corpus.files[split], corpus, option + split)
            if path:
                self._read(reader, split, data.with_companions(path, corpus), store)
        if "train" not in self.tables:
            lacks = "sample" if sample else "corpus of its own"
            raise UsageError(f"'{reader.name}' has no {lacks}: give a file with {option}train.")
        if missing := [split for split in given if split not in self.tables]:
            self._cut(reader, missing, store)

    def _read(self, reader: QASource | TargetTask, split: str, paths: list[Path], store: Store) -> None:
        self.tables[split] = Step(reading.read, f"Reading {paths[0].name}", reader=reader, paths=paths)
        facts = store.build(self.tables[split]).facts
        first, *companions = ({"path": str(path.resolve()), "sha256": file_digest(path)} for path in paths)
        self.files[split] = {
            **first,
            "companions": companions,
            "skipped": facts["skipped"],
            "changed": facts["changed"],
        }
        self.notes += [
            f"{paths[0].name}: skipped {count:,}: {reason}." for reason, count in facts["skipped"].items()
        ]

    def _cut(self, reader: QASource | TargetTask, missing: list[str], store: Store) -> None:
        whole = self.tables["train"]
        for split in ("train", *missing):
            label = f"Cutting the {split} split of {reader.name}"
            self.tables[split] = Step(reading.cut, label, table=whole, held_out=missing, split=split)
        unit = "document" if store.build(self.tables["train"]).facts["by_document"] else "item"
        self.notes.append(
            f"{reader.name}: the {' and '.join(missing)} data was cut from the training file, by {unit}."
        )
