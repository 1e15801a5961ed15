"""The base of the built-in tasks."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import Field, PositiveInt

from quase_harness.data import Example, Remark
from quase_harness.plugins import TargetTask
from quase_harness.records import Form, is_structured, read_records
from quase_harness.settings import TaskSettings
from quase_tasks.shared import raw_text

Read = Iterable[Example | Remark]


class ModelSettings(TaskSettings):
    dropout: float = Field(default=0.2, ge=0, lt=1)


class BiaffineSettings(ModelSettings):
    layers: PositiveInt = 1
    hidden: PositiveInt = 384
    """Of each LSTM, in each direction."""
    projection: PositiveInt = 64
    """Of heads and of dependents, for edges and for labels."""


class Layout(Form):
    """A record of JSON Lines or of a data set."""

    document: str = ""

    @abstractmethod
    def read(self) -> Read: ...


class Task(TargetTask):
    models: Sequence[str] = ("simple", "strong")
    labelled: Sequence[type[Layout]] = ()
    unlabelled: Sequence[type[Layout]] = ()
    by_model: Mapping[str, ModelSettings]
    """The default settings, on frozen features."""
    when_tuned: Mapping[str, Any] = {"steps": 500, "min_epochs": 4, "max_epochs": 20, "batch_words": 200}
    """With few labels, larger batches leave the new task model too few steps to learn in."""
    on_sample: Mapping[str, Any] = {}

    @abstractmethod
    def read_usual(self, path: Path, /, *companions: Path) -> Read:
        """A file that is neither JSON nor Parquet."""

    def read(self, path: Path, /, *companions: Path) -> Read:
        return (
            read_layouts(path, self.labelled) if is_structured(path) else self.read_usual(path, *companions)
        )

    def read_inputs(self, path: Path) -> Read:
        return read_layouts(path, self.unlabelled) if is_structured(path) else ()

    def from_text(self, text: str, second: str | None) -> list[Example]:
        raw_text.one_text(second)
        return [Example([words]) for words in raw_text.sentences(text)]

    def settings(self, model: str, tune: str, sample: bool) -> ModelSettings:
        settings = self.by_model[model].changed(self.when_tuned if tune == "finetune" else {})
        if not sample:
            return settings
        small = {"epochs": 10 if tune == "frozen" else 2, "batch_words": 200, **self.on_sample}
        return settings.changed(small)


def read_layouts(path: Path, layouts: Sequence[type[Layout]]) -> Read:
    return read_records(path, {layout: layout.read for layout in layouts})


def sample_files(task: str, suffix: str) -> dict[str, Path]:
    folder = Path(__file__).parents[1] / task / "sample"
    return {split: folder / f"{split}.{suffix}" for split in ("train", "dev", "test")}


def words_of(example: Example, start: int, end: int) -> str:
    return " ".join(example.texts[0][start:end])
