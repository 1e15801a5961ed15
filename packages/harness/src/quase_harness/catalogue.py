"""The corpora that plugins declare: where their files are, and getting those that are not here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from quase_harness.corpus import Corpus, DataFile
from quase_harness.errors import UsageError, unknown_name
from quase_harness.files import DataFolder
from quase_harness.fingerprint import file_digest
from quase_harness.plugins import QASource, Reader
from quase_harness.registry import installed


@dataclass(frozen=True)
class Entry:
    name: str
    reader: Reader
    corpus: Corpus

    def files(self) -> Iterator[tuple[str, DataFile]]:
        """Each with its role: a split, `companion` or `other`."""
        for split in self.corpus.files:
            yield from ((split, file) for file in self.corpus.files_of(split))
        yield from (("companion", file) for file in self.corpus.companions)
        yield from (("other", file) for file in self.corpus.others)

    def describe(self, folder: DataFolder) -> dict[str, Any]:
        used_by = "source" if isinstance(self.reader, QASource) else self.reader.name
        about = {name: getattr(self.corpus, name) for name in ("licence", "citation", "how_to_get", "note")}
        files = [
            {"role": role, **vars(file), "make": bool(file.make), **_state(file, folder)}
            for role, file in self.files()
        ]
        return {"name": self.name, "used_by": used_by, **about, "files": files}

    def fetch(self, folder: DataFolder, *, everything: bool) -> None:
        if not self.corpus.files:
            raise UsageError(f"'{self.name}' has no files of its own to fetch.")
        for role, file in self.files():
            if role in self.corpus.files:  # it may name further files, as a list of documents does
                folder.with_companions(folder.locate(file, self.corpus), self.reader, self.corpus)
            elif everything or role != "other":
                folder.locate(file, self.corpus)


def entries(names: Sequence[str] = ()) -> list[Entry]:
    """Those of the named sources and task corpora, or all that have files."""
    registry = installed()
    found = [Entry(source.name, source, source.corpus) for source in registry.sources]
    sources = {entry.name for entry in found}  # which a task may offer as its corpora too
    for task in registry.tasks:
        found += [Entry(name, task, each) for name, each in task.corpora.items() if name not in sources]
    for name in names:
        if name not in (known := {entry.name for entry in found}):
            raise unknown_name("source or corpus", name, known)
    return [entry for entry in found if (entry.name in names if names else entry.corpus.files)]


def _state(file: DataFile, folder: DataFolder) -> dict[str, str | None]:
    if not (path := folder.find(file)):
        return {"state": "missing", "found": None}
    differs = file.sha256 and not file.member and file_digest(path) != file.sha256
    return {"state": "differs" if differs else "here", "found": str(path)}
