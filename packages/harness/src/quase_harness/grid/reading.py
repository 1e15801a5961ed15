"""The TOML of matrix files, which experiments and set-ups share."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from quase_harness.errors import FileError, UsageError, unknown_name
from quase_harness.files import DataFolder
from quase_harness.lines import read_lines
from quase_harness.registry import Catalogue, installed
from quase_harness.request import BY_SOURCE, RunRequest, map_files

Options = dict[str, Any]
"""Those of `harness run`, with each setting as a key of its own, such as `task.epochs`."""


@contextmanager
def opened(file: Path) -> Iterator[dict[str, Any]]:
    """The file's content. A mistake that is found inside the block is told as the file's."""
    try:
        yield tomllib.loads("\n".join(line for _, line in read_lines(file)))
    except tomllib.TOMLDecodeError as error:
        raise FileError(file, None, f"this is not valid TOML: {error}") from None
    except FileError:
        raise
    except UsageError as error:
        raise FileError(file, None, str(error)) from None


def tables_of(content: dict[str, Any], key: str, example: str) -> dict[str, dict[str, Any]]:
    """Takes them out of `content`."""
    tables = content.pop(key, {})
    if not isinstance(tables, dict) or not all(isinstance(each, dict) for each in tables.values()):
        raise UsageError(f"'{key}' must hold tables, such as [{key}.{example}]")
    return tables


def matrix_of(content: dict[str, Any]) -> tuple[Options, dict[str, Options]]:
    """The options for all cells, and those of each `[for.NAME]`."""
    special = {name: tidy(each) for name, each in tables_of(content, "for", "ner").items()}
    for name, table in special.items():
        _check_table(name, table)
    return tidy(content), special


def with_files(options: Options, file: Path, data_dir: Path | None) -> Options:
    """A relative path is looked for beside the file, then in the data folder."""
    if "data_dir" in options:
        options = {**options, "data_dir": file.parent / Path(str(options["data_dir"])).expanduser()}
    folders = (file.parent, DataFolder(data_dir or options.get("data_dir")).path)

    def find(path: Path) -> Path | None:
        return next((folder / path for folder in folders if (folder / path).exists()), None)

    return map_files(options, find)


def _check_table(name: str, table: Options) -> None:
    """A task's table may choose encoders and sources, and an encoder's may choose sources."""
    registry = installed()
    catalogues: list[Catalogue[Any]] = [registry.tasks, registry.encoders, registry.sources]
    kinds = {plugin.name: kind for kind, catalogue in enumerate(catalogues) for plugin in catalogue}
    if name not in kinds and "+" not in name:
        raise unknown_name("source, encoder or task", name, kinds)
    if misplaced := [key for key in ("task", "encoder", "source")[: kinds.get(name, 2) + 1] if key in table]:
        raise UsageError(f"[for.{name}] cannot choose the {misplaced[0]}")


def tidy(table: Mapping[str, Any]) -> Options:
    """Takes `train-size` and `sources` for `train_size` and `source`, and settings nested or not."""
    options: Options = {}
    for key, value in table.items():
        name = key.strip().lower().replace("-", "_")
        name = name if name in RunRequest.model_fields else name.removesuffix("s")
        if name not in RunRequest.model_fields:
            raise unknown_name("option", key, RunRequest.model_fields)
        if name in options:
            raise UsageError(f"'{name}' is given twice")
        if isinstance(value, Mapping) and name not in ("set", *BY_SOURCE):
            raise UsageError(f"'{key}' cannot be a table; the options for one name go under [for.NAME]")
        if name == "set" and not isinstance(value, Mapping):
            raise UsageError("'set' must be a table, such as set.task.epochs = 3")
        options |= dict(_settings(value)) if name == "set" else {name: value}
    return options


def _settings(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _settings(value, f"{prefix}{key}.")
        elif "." in prefix + key:
            yield prefix + key, value
        else:
            raise UsageError(f"The setting '{key}' needs its section, as in task.epochs.")
