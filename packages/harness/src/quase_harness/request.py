"""What a user asks for: the options of `harness pretrain` and `harness run`."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from quase_harness.errors import unknown_name
from quase_harness.settings import Settings

BACKBONE = "bert-base-uncased"
SAMPLE_BACKBONE = "sentence-transformers/all-MiniLM-L6-v2"

BY_SOURCE = ("source_train", "source_dev", "source_pairs")
"""Options that are lists, in which `SOURCE=VALUE` says whose a value is."""
LISTS = (*BY_SOURCE, "also_ask", "hold_out")
"""Options of which one cell takes many values, so that they are no axes of a matrix."""
QA_OPTIONS = ("source", "qa_pairs", "qa_dev_pairs", *LISTS)
"""Those that an encoder without QA data does not take."""
_FILE_OPTIONS = ("source_train", "source_dev", "train", "dev", "test", "backbone", "base")


class EncoderRequest(Settings):
    sections: ClassVar[tuple[str, ...]] = ("pretrain",)

    encoder: str
    source: str | None = None
    backbone: str | Path | None = None
    recipe: Literal["fast", "paper"] = "fast"
    qa_pairs: PositiveInt | None = None
    qa_dev_pairs: PositiveInt | None = None
    source_train: tuple[str, ...] = ()
    """Each a file, a `datasets` id, or in a union `SOURCE=FILE`."""
    source_dev: tuple[str, ...] = ()
    source_pairs: tuple[str, ...] = ()
    also_ask: tuple[str, ...] = ()
    """Sources whose dev questions are answered too."""
    hold_out: tuple[str, ...] = ()
    """Tasks whose dev and test texts are kept out of the QA data, besides a run's own."""
    data_dir: Path | None = None
    sample: bool = False
    device: str = "auto"
    precision: Literal["auto", "bf16", "fp32"] = "auto"
    set: dict[str, Any] = Field(default_factory=dict)
    """`{"section.key": value}`"""

    @field_validator(*LISTS, mode="before")
    @classmethod
    def _list_values(cls, value: object) -> list[str]:
        if isinstance(value, Mapping):
            return [f"{source}={file}" for source, file in value.items()]
        return list(map(str, as_list(value)))

    @field_validator("hold_out")
    @classmethod
    def _split_names(cls, values: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name.strip() for each in values for name in each.split(","))

    @model_validator(mode="after")
    def _check_sections(self) -> Self:
        for key in self.set:
            if (section := key.partition(".")[0]) not in self.sections:
                raise unknown_name("section of settings", section, self.sections)
        return self

    @property
    def backbone_name(self) -> str:
        return str(self.backbone or (SAMPLE_BACKBONE if self.sample else BACKBONE))

    def changes(self, section: str) -> Mapping[str, Any]:
        parts = ((*key.partition("."), value) for key, value in self.set.items())
        return {name: value for start, _, name, value in parts if start == section}

    def section[S: Settings](self, section: str, defaults: S) -> S:
        return defaults.changed(self.changes(section), f"{section}.")

    def key(self, options: Iterable[str], sections: Iterable[str] = ()) -> Hashable:
        """Equal for requests that agree on these."""
        changes = [repr(self.changes(section)) for section in sections] if self.set else ()
        return (*map(self.__dict__.__getitem__, options), *changes)

    @property
    def name(self) -> str:
        return " → ".join(filter(None, (self.source, self.encoder)))

    def recorded(self, **resolved: Any) -> dict[str, Any]:
        """The options as a result lists them: alike however they were given, and without where it ran."""
        options = self.model_dump(mode="json", exclude_defaults=True, exclude={"data_dir", "device", "set"})
        options |= {"backbone": self.backbone_name, **resolved}
        options |= {
            key: str(value).lower() if isinstance(value, bool) else str(value)
            for key, value in self.set.items()
        }
        return map_files(
            dict(sorted(options.items())), lambda path: path.resolve() if path.exists() else None
        )


ENCODER_OPTIONS = tuple(name for name in EncoderRequest.model_fields if name != "set")


class RunRequest(EncoderRequest):
    sections = ("pretrain", "features", "task")

    task: str
    corpus: str | None = None
    model: str | None = None
    tune: Literal["frozen", "finetune"] | None = None
    combine: Literal["replace", "concat"] = "replace"
    base: str | Path | None = None
    seeds: PositiveInt = 3
    train_size: str | None = None
    dev_size: str | None = None
    test_size: str | None = None
    train: Path | None = None
    dev: Path | None = None
    test: Path | None = None

    @model_validator(mode="before")
    @classmethod
    def _base_means_concat(cls, values: dict[str, Any]) -> dict[str, Any]:
        if values.get("base") and values.get("combine") == "replace":
            raise ValueError("--base names what the encoder stands beside, so it needs --combine concat")
        return {**values, "combine": "concat"} if values.get("base") else values

    @field_validator("train_size", "dev_size", "test_size", mode="before")
    @classmethod
    def _check_size(cls, value: object) -> str | None:
        if value is None:
            return None
        size = str(value).replace(" ", "")
        share = re.fullmatch(r"(\d*\.?\d+)%", size)
        if not (0 < float(share[1]) <= 100 if share else size.isdecimal() and int(size)):
            raise ValueError("give a number of items, such as 500, or a share up to 100%, such as 10%")
        return size

    @property
    def name(self) -> str:
        return f"{super().name} → {self.task}" + (f" at {self.train_size}" if self.train_size else "")

    def recorded(self, **resolved: Any) -> dict[str, Any]:
        options = super().recorded(seeds=self.seeds, **resolved)
        if self.train or self.sample:
            options.pop("corpus", None)
        return options


def map_files(options: Mapping[str, Any], find: Callable[[Path], Path | None]) -> dict[str, Any]:
    """The options, with what `find` makes of each value that may name a file or a folder."""

    def found(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [found(each) for each in value]
        if isinstance(value, Mapping):
            return {source: found(each) for source, each in value.items()}
        if not isinstance(value, str | Path):
            return value
        source, equals, rest = str(value).partition("=")
        if path := find(Path(value).expanduser()):
            return str(path)
        return f"{source}={path}" if equals and (path := find(Path(rest).expanduser())) else value

    return {name: found(value) if name in _FILE_OPTIONS else value for name, value in options.items()}


def as_list(value: Any) -> list[Any]:
    """Where a list is expected, one value stands for a list of it."""
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]


def size_of(size: str | None, available: int) -> int:
    """The number of items that a request's size stands for; it can exceed `available`."""
    if size is None:
        return available
    return max(1, round(available * float(size[:-1]) / 100)) if size.endswith("%") else int(size)
