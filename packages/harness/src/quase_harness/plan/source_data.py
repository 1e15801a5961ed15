"""The QA data of one source or of a union of several."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from quase_harness.errors import UsageError
from quase_harness.files import DataFolder
from quase_harness.plan.splits import Splits, numbered, union
from quase_harness.registry import installed
from quase_harness.request import EncoderRequest
from quase_harness.store import Facts, Step, Store


class SourceData:
    """Names and options are checked at once; files are read when first needed."""

    def __init__(self, request: EncoderRequest, store: Store) -> None:
        self._request, self._store = request, store
        names = [name.strip() for name in (request.source or "").split("+")]
        self._sources = {name: installed().sources[name] for name in names}
        if len(self._sources) < len(names):
            raise UsageError("--source names one source twice. To read several files, repeat --source-train.")
        self._given = {
            "train": self._assign(request.source_train, "--source-train"),
            "dev": self._assign(request.source_dev, "--source-dev"),
        }

    def _assign(self, values: Sequence[str], option: str) -> dict[str, list[Path]]:
        """`NAME=FILE` says whose a file is. A bare one goes to the one source that can want it."""
        files: dict[str, list[Path]] = {name: [] for name in self._sources}
        takers = [name for name, each in self._sources.items() if len(files) == 1 or not each.corpus.files]
        for value in values:
            name, equals, path = value.partition("=")
            if equals and name in files:
                files[name].append(Path(path))
            elif len(takers) == 1:
                files[takers[0]].append(Path(value))
            else:
                names = ", ".join(files)
                raise UsageError(
                    f"Say whose file it is: {option} NAME={value}, where NAME is one of {names}."
                )
        return files

    @cached_property
    def splits(self) -> dict[str, Splits]:
        """In the order of their names, so that `a+b` and `b+a` share their steps."""
        return {
            name: Splits(
                source,
                source.corpus,
                {split: files[name] for split, files in self._given.items()},
                sample=self._request.sample,
                data=DataFolder(self._request.data_dir),
                store=self._store,
            )
            for name, source in sorted(self._sources.items())
        }

    @cached_property
    def train(self) -> Step:
        return union([each.tables["train"] for each in self.splits.values()], "sources")

    @property
    def notes(self) -> list[str]:
        return [note for each in self.splits.values() for note in each.notes]

    @property
    def files(self) -> Facts:
        files = {
            split: [
                {"source": name, **file}
                for name, each in self.splits.items()
                for file in each.files.get(split, ())
            ]
            for split in self._given
        }
        return numbered(files, "source_")
