"""The QA data of one source or of a union of several."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from quase_harness.errors import UsageError
from quase_harness.jobs import Facts
from quase_harness.plan.planner import Planner
from quase_harness.plan.splits import Splits, numbered, union
from quase_harness.registry import installed
from quase_harness.request import EncoderRequest
from quase_harness.store import Step


class SourceData:
    """Names and options are checked at once; files are read when first needed."""

    def __init__(self, request: EncoderRequest, planner: Planner) -> None:
        self._request, self._planner = request, planner
        names = source_names(request.source or "")
        self._given = {
            "train": assign_files(request.source_train, names, "--source-train"),
            "dev": assign_files(request.source_dev, names, "--source-dev"),
        }

    @cached_property
    def splits(self) -> dict[str, Splits]:
        """In the order of their names, so that `a+b` and `b+a` share their steps."""
        return {name: self._read(name) for name in sorted(self._given["train"])}

    def _read(self, name: str) -> Splits:
        source, sample, planner = installed().sources[name], self._request.sample, self._planner
        given = {split: tuple(files[name]) for split, files in self._given.items()}
        data = planner.data_folder(self._request.data_dir)
        return planner.once(
            (Splits, name, *given.values(), sample, data),
            lambda: Splits(source, source.corpus, given, sample=sample, data=data, store=planner.store),
        )

    @cached_property
    def train(self) -> Step:
        tables = [each.tables["train"] for each in self.splits.values()]
        return self._planner.once((union, *tables), lambda: union(tables, "sources"))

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


def source_names(union: str) -> list[str]:
    names = [installed().sources[name.strip()].name for name in union.split("+")]
    if len(set(names)) < len(names):
        raise UsageError("--source names one source twice. To read several files, repeat --source-train.")
    return names


def assign_files(values: Sequence[str], sources: Sequence[str], option: str) -> dict[str, list[Path]]:
    """`NAME=FILE` says whose a file is. A bare one goes to the one source that can want it."""
    files: dict[str, list[Path]] = {name: [] for name in sources}
    takers = [name for name in files if len(files) == 1 or not installed().sources[name].corpus.files]
    for value in values:
        name, equals, path = value.partition("=")
        if equals and name in files:
            files[name].append(Path(path))
        elif len(takers) == 1:
            files[takers[0]].append(Path(value))
        else:
            names = ", ".join(files)
            raise UsageError(f"Say whose file it is: {option} NAME={value}, where NAME is one of {names}.")
    return files
