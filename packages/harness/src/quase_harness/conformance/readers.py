"""Checks of the reader of a source or a task."""

import codecs
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from quase_harness import tables
from quase_harness.conformance.checks import Check, require
from quase_harness.errors import UsageError
from quase_harness.files import DataFolder
from quase_harness.lines import is_gzipped, suffix_of
from quase_harness.plugins import QASource, TargetTask
from quase_harness.tally import Tally


class Reading:
    def __init__(self, reader: QASource | TargetTask, file: Path | None, scratch: Path) -> None:
        if not (path := file or reader.sample.get("train")):
            raise UsageError(f"'{reader.name}' has no sample to be checked on: give a file with --file.")
        if not path.exists():
            raise UsageError(f"{path}: there is no such file")
        self._reader, self._copy = reader, scratch / path.name
        self._corpus = reader.corpus if isinstance(reader, QASource) else reader.choose_corpus()[1]
        self._path, *self._companions = DataFolder().with_companions(path, reader, self._corpus)

    @cached_property
    def records(self) -> list[Any]:
        return self._read(self._path)

    def checks(self) -> Iterator[Check]:
        yield "reads its file into records that can be stored", lambda: list(map(tables.to_row, self.records))
        yield "reads the same twice", lambda: self._same(self._path)
        if self._path.is_file() and not is_gzipped(self._path) and suffix_of(self._path) != ".parquet":
            yield "reads the same with a byte-order mark and CRLF", self._from_windows
            yield "says what is wrong with a broken file", self._broken
        if self._corpus.files:
            credited = self._corpus.licence and self._corpus.citation
            yield "credits its corpus", lambda: require(credited, "its Corpus lacks a licence or a citation")

    def _read(self, path: Path) -> list[Any]:
        return list(Tally(self._reader, [path, *self._companions]))

    def _same(self, path: Path) -> None:
        require(self._read(path) == self.records, "the records differ")

    def _from_windows(self) -> None:
        lines = self._path.read_bytes().removeprefix(codecs.BOM_UTF8).splitlines()
        self._copy.write_bytes(codecs.BOM_UTF8 + b"".join(line + b"\r\n" for line in lines))
        self._same(self._copy)

    def _broken(self) -> None:
        """Such a file may be readable. If not, the error must be a `FileError`, which has a message."""
        whole = self._path.read_bytes()
        for content in (b"", b"nonsense\n", b"\xff\xfe\x00", whole[: len(whole) // 2]):
            self._copy.write_bytes(content)
            with suppress(UsageError):
                self._read(self._copy)
