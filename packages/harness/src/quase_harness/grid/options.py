"""A matrix file and flags -> the request of each cell."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from quase_harness.errors import FileError, UsageError, unknown_name
from quase_harness.files import DataFolder
from quase_harness.lines import read_lines
from quase_harness.plan.source_data import assign_files, source_names
from quase_harness.plugins import QAEncoder
from quase_harness.registry import Catalogue, installed
from quase_harness.request import QA_OPTIONS, RunRequest, as_list, map_files

MOST_CELLS = 100_000

Options = dict[str, Any]
"""Those of `harness run`, with each setting as a key of its own, such as `task.epochs`."""

_FILE_LISTS = ("source_train", "source_dev")
_OF_ONE_TASK = ("train", "dev", "test", "corpus")


def expand(file: Path | None, flags: Mapping[str, Any]) -> list[RunRequest]:
    """Flags come before the file's `[for.NAME]` tables, and those before the rest of the file."""
    flags = _tidy({name: value for name, value in flags.items() if value is not None})
    common, special = _read(file, flags.get("data_dir")) if file else ({}, {})
    common |= flags
    tasks = [installed().tasks[name].name for name in _names(installed().tasks, common)]
    if len(tasks) > 1 and (option := next((name for name in _OF_ONE_TASK if name in common), None)):
        raise UsageError(
            f"--{option} belongs to one task: name one --task, or put it under [for.TASK] in a file."
        )

    def chosen(*names: str) -> Options:
        tables = (common, *(special.get(name, {}) for name in names), flags)
        return {key: value for table in tables for key, value in table.items()}

    plain, pretrained = [], []
    for task in tasks:
        for encoder in _names(installed().encoders, chosen(task)):
            if not isinstance(installed().encoders[encoder], QAEncoder):
                plain.append({**_without_qa(chosen(encoder, task)), "encoder": encoder, "task": task})
                continue
            for source in _names(installed().sources, chosen(encoder, task)):
                pretrained.append(
                    {**chosen(source, encoder, task), "source": source, "encoder": encoder, "task": task}
                )
    sources = list(dict.fromkeys(name for each in pretrained for name in source_names(each["source"])))
    families = [*plain, *(_with_own_files(each, sources, common) for each in pretrained)]

    if (count := sum(prod(map(len, _axes(each).values())) for each in families)) > MOST_CELLS:
        raise UsageError(f"This matrix has {count:,} cells, and the limit is {MOST_CELLS:,}.")
    return [request for each in families for request in _requests(each)]


def _read(file: Path, data_dir: Path | None) -> tuple[Options, dict[str, Options]]:
    file = file.expanduser()
    try:
        content = tomllib.loads("\n".join(line for _, line in read_lines(file)))
        if not isinstance(tables := content.pop("for", {}), dict) or not all(
            isinstance(each, dict) for each in tables.values()
        ):
            raise UsageError("'for' must hold tables, such as [for.ner]")
        common, special = _tidy(content), {name: _tidy(each) for name, each in tables.items()}
        for name, table in special.items():
            _check_table(name, table)
    except tomllib.TOMLDecodeError as error:
        raise FileError(file, None, f"this is not valid TOML: {error}") from None
    except FileError:
        raise
    except UsageError as error:
        raise FileError(file, None, str(error)) from None

    if "data_dir" in common:
        common["data_dir"] = file.parent / Path(str(common["data_dir"])).expanduser()
    folders = (file.parent, DataFolder(data_dir or common.get("data_dir")).path)

    def find(path: Path) -> Path | None:
        return next((folder / path for folder in folders if (folder / path).exists()), None)

    return map_files(common, find), {name: map_files(each, find) for name, each in special.items()}


def _check_table(name: str, table: Options) -> None:
    """A task's table may choose encoders and sources, and an encoder's may choose sources."""
    registry = installed()
    catalogues: list[Catalogue[Any]] = [registry.tasks, registry.encoders, registry.sources]
    kinds = {plugin.name: kind for kind, catalogue in enumerate(catalogues) for plugin in catalogue}
    if name not in kinds and "+" not in name:
        raise unknown_name("source, encoder or task", name, kinds)
    if misplaced := [key for key in ("task", "encoder", "source")[: kinds.get(name, 2) + 1] if key in table]:
        raise UsageError(f"[for.{name}] cannot choose the {misplaced[0]}")


def _tidy(table: Mapping[str, Any]) -> Options:
    """Takes `train-size` and `sources` for `train_size` and `source`, and settings nested or not."""
    options: Options = {}
    for key, value in table.items():
        name = key.strip().lower().replace("-", "_")
        name = name if name in RunRequest.model_fields else name.removesuffix("s")
        if name not in RunRequest.model_fields:
            raise unknown_name("option", key, RunRequest.model_fields)
        if name in options:
            raise UsageError(f"'{name}' is given twice")
        if isinstance(value, Mapping) and name not in ("set", *_FILE_LISTS):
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


def _values(name: str, value: Any) -> list[Any]:
    values = as_list(value) if value is not None else [None]
    if not values:
        raise UsageError(f"The list of values for '{name}' is empty.")
    return list({repr(each): each for each in values}.values())


def _names(catalogue: Catalogue[Any], options: Options) -> list[str]:
    if catalogue.kind not in options:
        return [each.name for each in catalogue if each.in_default_matrix]
    given = _values(catalogue.kind, options[catalogue.kind])
    return list(dict.fromkeys(name.strip() for each in given for name in str(each).split(",")))


def _without_qa(options: Options) -> Options:
    return {
        key: value
        for key, value in options.items()
        if key not in (*QA_OPTIONS, "recipe") and (key == "pretrain.seed" or not key.startswith("pretrain."))
    }


def _with_own_files(options: Options, sources: list[str], common: Options) -> Options:
    """Of files that are named for the whole matrix, a cell gets those of its own sources."""
    own = source_names(options["source"])
    for name in _FILE_LISTS:
        if name in common and options[name] is common[name]:
            given = getattr(RunRequest.parse({"encoder": "", "task": "", name: common[name]}), name)
            files = assign_files(given, sources, f"--{name.replace('_', '-')}")
            options[name] = [
                f"{each}={path}" if len(own) > 1 else str(path) for each in own for path in files[each]
            ]
    return options


def _axes(options: Options) -> dict[str, list[Any]]:
    axes = {name: [value] if name in _FILE_LISTS else _values(name, value) for name, value in options.items()}
    if len(axes.get("seeds", ())) > 1:
        raise UsageError("seeds is the number of training runs of each arm, such as 3, not a list.")
    for name in ("train_size", "dev_size", "test_size"):
        if name in axes:
            axes[name] = _values(name, [size for each in axes[name] for size in _sizes(each)])
    return axes


def _sizes(given: Any) -> list[Any]:
    """`10%,50%` is two sizes. `1,000` may be one, so it is left to be refused."""
    if given is None:
        return [None]
    return (
        [str(given)]
        if re.fullmatch(r"\d{1,3}(,\d{3})+", str(given))
        else [each.strip() for each in str(given).split(",")]
    )


def _requests(options: Options) -> Iterator[RunRequest]:
    axes = _axes(options)
    settings = [name for name in axes if "." in name]
    for values in product(*axes.values()):
        cell = dict(zip(axes, values, strict=True))
        cell["set"] = {name: cell.pop(name) for name in settings}
        yield RunRequest.parse(cell)
