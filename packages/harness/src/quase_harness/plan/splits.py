"""Which files a source or a task is read from, and the table of each split."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from quase_harness.corpus import Corpus
from quase_harness.errors import UsageError
from quase_harness.files import DataFolder, users_file
from quase_harness.fingerprint import file_digest
from quase_harness.jobs import Facts
from quase_harness.plugins import QASource, TargetTask
from quase_harness.steps import reading
from quase_harness.store import Step, Store
from quase_harness.tally import describe_skips


class Splits:
    def __init__(
        self,
        reader: QASource | TargetTask,
        corpus: Corpus,
        given: Mapping[str, Sequence[Path]],
        *,
        sample: bool,
        data: DataFolder,
        store: Store,
    ) -> None:
        """`given` has a key for each split that is needed, with the user's files for it if there are any."""
        self._reader, self._corpus, self._data, self._store = reader, corpus, data, store
        self._option = "--source-" if isinstance(reader, QASource) else "--"
        self.files: dict[str, list[Facts]] = {}
        self.notes: list[str] = []
        self._stand_in = bool(given["train"])

        # The user's files go first, so that a mistake in one does not wait for a download.
        read = {
            split: [self._read(split, users_file(path, reader, split), path) for path in paths]
            for split, paths in given.items()
        }
        if not (isinstance(reader, TargetTask) and given["train"]):  # which makes it the user's corpus
            for split in (split for split in given if not given[split]):
                read[split] = self._read_own(split, read["train"], sample)
        if not read["train"]:
            lacks = "sample" if sample else "corpus of its own"
            raise UsageError(f"'{reader.name}' has no {lacks}: give a file with {self._option}train.")

        parts = {split: self._parts(split, read) for split in given}
        self.tables = {split: union(each, f"{split} files") for split, each in parts.items() if each}
        if missing := [split for split in given if split not in self.tables]:
            self._cut(missing)

    @property
    def credit(self) -> Facts:
        """For a model card. A file that the user named need not be of the corpus."""
        files = [Path(file["path"]).name for file in self.files["train"]]
        corpus = {"licence": self._corpus.licence, "citation": self._corpus.citation}
        return {"name": self._reader.name, "files": files, "stand_in": self._stand_in, **corpus}

    def _read_own(self, split: str, train: Sequence[Step], sample: bool) -> list[Step]:
        if sample:
            paths = [self._reader.sample[split]] if split in self._reader.sample else []
        else:
            files = self._corpus.files_of(split)
            paths = [self._data.locate(file, self._corpus, self._option + split) for file in files]
            if split == "train" and self._corpus.note:
                self.notes.append(self._corpus.note)
        # A dev file that stands in for the training file cannot be the dev file too.
        taken = {file["sha256"] for file in self.files["train"]} if train else set()
        return [self._read(split, path, path) for path in paths if file_digest(path) not in taken]

    def _read(self, split: str, path: Path, named: Path) -> Step:
        paths = self._data.with_companions(path, self._reader, self._corpus)
        table = Step(reading.read, f"Reading {named.name}", reader=self._reader, paths=paths)
        facts = self._store.build(table).facts
        first, *companions = ({"path": str(each.resolve()), "sha256": file_digest(each)} for each in paths)
        dataset = {} if named.expanduser() == path else {"dataset": str(named)}
        remarks = {kind: facts[kind] for kind in ("skipped", "changed")}
        self.files.setdefault(split, []).append({**first, **dataset, "companions": companions, **remarks})
        self.notes += [f"{named.name}: {line}." for line in describe_skips(facts)]
        return table

    def _parts(self, split: str, read: Mapping[str, Sequence[Step]]) -> list[Step]:
        """A file that holds several splits gives only this one, also where it was named for training."""
        parts = []
        for table in read[split] or read["train"]:
            marks = self._store.build(table).facts["splits"]
            if split in marks and len(marks) > 1:
                parts.append(Step(reading.marked, f"Taking the {split} split", table=table, split=split))
            elif read[split]:
                parts.append(table)
        return parts

    def _cut(self, missing: list[str]) -> None:
        whole, name = self.tables["train"], self._reader.name
        for split in ("train", *missing):
            label = f"Cutting the {split} split of {name}"
            self.tables[split] = Step(reading.cut, label, table=whole, held_out=missing, split=split)
        unit = "document" if self._store.build(self.tables["train"]).facts["by_document"] else "text"
        self.notes.append(
            f"{name}: the {' and '.join(missing)} data was cut from the training file, by {unit}."
        )


def union(tables: Sequence[Step], what: str) -> Step:
    return Step(reading.union, f"Joining the {what}", parts=tables) if len(tables) > 1 else tables[0]


def numbered(files: Mapping[str, Sequence[Facts]], prefix: str = "") -> Facts:
    """For a result: `train`, then `train_2` and so on where a split has several files."""
    return {
        f"{prefix}{split}" + f"_{number}" * (number > 1): file
        for split, each in files.items()
        for number, file in enumerate(each, 1)
    }
