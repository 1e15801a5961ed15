"""A matrix file and flags -> the request of each cell."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, product
from math import prod
from pathlib import Path
from typing import Any

from quase_harness.errors import UsageError
from quase_harness.grid.reading import Options, matrix_of, opened, tidy, with_files
from quase_harness.plan.source_data import by_source, source_names
from quase_harness.plugins import QAEncoder
from quase_harness.registry import Catalogue, installed
from quase_harness.request import BY_SOURCE, LISTS, QA_OPTIONS, EncoderRequest, RunRequest, as_list

MOST_CELLS = 100_000

_OF_ONE_TASK = ("train", "dev", "test", "corpus")


def expand(file: Path | None, flags: Mapping[str, Any]) -> list[RunRequest]:
    """Flags come before the file's `[for.NAME]` tables, and those before the rest of the file."""
    flags = tidy({name: value for name, value in flags.items() if value is not None})
    common, special = _read(file.expanduser(), flags.get("data_dir")) if file else ({}, {})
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
                plain.append({**without_qa(chosen(encoder, task)), "encoder": encoder, "task": task})
                continue
            for source in _names(installed().sources, chosen(encoder, task)):
                pretrained.append(
                    {**chosen(source, encoder, task), "source": source, "encoder": encoder, "task": task}
                )
    families = [*plain, *with_own_files(pretrained, common)]

    if (count := sum(prod(map(len, _axes(each).values())) for each in families)) > MOST_CELLS:
        raise UsageError(f"This matrix has {count:,} cells, and the limit is {MOST_CELLS:,}.")
    return [request for each in families for request in _requests(each)]


def _read(file: Path, data_dir: Path | None) -> tuple[Options, dict[str, Options]]:
    with opened(file) as content:
        common, special = matrix_of(content)
    common = with_files(common, file, data_dir)
    data_dir = data_dir or common.get("data_dir")
    return common, {name: with_files(each, file, data_dir) for name, each in special.items()}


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


def without_qa(options: Options) -> Options:
    return {
        key: value
        for key, value in options.items()
        if key not in (*QA_OPTIONS, "recipe") and (key == "pretrain.seed" or not key.startswith("pretrain."))
    }


def with_own_files(cells: list[Options], common: Options) -> list[Options]:
    """Of the files and budgets that are named for all cells, each gets those of its own sources."""
    own = [source_names(each["source"], *as_list(each.get("also_ask"))) for each in cells]
    cells, known = [dict(each) for each in cells], {each.name for each in installed().sources}
    for name in (name for name in BY_SOURCE if name in common and cells):
        given = getattr(EncoderRequest.parse({"encoder": "", name: common[name]}), name)
        named = known.intersection(each.partition("=")[0] for each in given)  # they may be in no cell
        sources = list(dict.fromkeys(chain(*own, sorted(named))))
        values = by_source(given, sources, f"--{name.replace('_', '-')}")
        for cell, names in zip(cells, own, strict=True):
            if cell[name] is common[name]:
                cell[name] = [
                    f"{each}=" * (len(names) > 1) + value for each in names for value in values[each]
                ]
    return cells


def _axes(options: Options) -> dict[str, list[Any]]:
    axes = {name: [value] if name in LISTS else _values(name, value) for name, value in options.items()}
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
    for values in product(*axes.values()):
        yield RunRequest.parse(nested(dict(zip(axes, values, strict=True))))


def nested(options: Options) -> Options:
    """As a request takes them: with the settings under `set`."""
    plain = {name: value for name, value in options.items() if "." not in name}
    return {**plain, "set": {name: value for name, value in options.items() if name not in plain}}
