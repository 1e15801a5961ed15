"""Where each cell stands: a grid for each encoder, with sources as rows and tasks as columns."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any

from quase_harness.jobs import Facts
from quase_harness.request import QA_OPTIONS, as_list

_OF_THE_ROW = (*QA_OPTIONS, "encoder", "backbone", "recipe", "precision")


@dataclass(frozen=True)
class Placed:
    """A result with its names. Each name holds the options that tell it from the others."""

    result: Facts
    row: str
    task: str
    """The column's name without the training size: cells with the same one lie on a learning curve."""
    column: str

    @property
    def encoder(self) -> str:
        return str(self.result["encoder"])

    @property
    def line(self) -> str:
        return f"{self.row} → {self.encoder}" if self.result["source"] else self.row

    @property
    def name(self) -> str:
        return f"{self.line} → {self.column}"

    @property
    def done(self) -> bool:
        return bool(self.result["status"] == "done")

    @property
    def value(self) -> float:
        """The gain; or the score, for an encoder that has no baseline."""
        return float(self.result["gain" if "gain" in self.result else "score"]["mean"])


class Grid:
    def __init__(self, encoder: str, cells: Sequence[Placed]) -> None:
        self.encoder, self.has_gains = encoder, bool(cells[0].result["source"])
        self.title = f"{encoder}: {'gain from QA data' if self.has_gains else 'score'}, in points"
        self.columns = list(dict.fromkeys(cell.column for cell in cells))
        self.rows = {
            row: {cell.column: cell for cell in each}
            for row, each in grouped(cells, lambda cell: cell.row).items()
        }
        self.complete = [
            column
            for column in self.columns
            if all(column in row and row[column].done for row in self.rows.values())
        ]
        """The columns that every row has: means over any others could not be compared."""

    @property
    def means(self) -> dict[str, float]:
        if len(self.complete) < 2:
            return {}
        return {name: fmean(row[column].value for column in self.complete) for name, row in self.rows.items()}

    @property
    def note(self) -> str:
        gaps = ", ".join(column for column in self.columns if column not in self.complete)
        return f"The means leave out what not every row has: {gaps}." if gaps and self.means else ""


class Report:
    def __init__(self, cells: Sequence[Facts], notes: Sequence[str] = ()) -> None:
        self.cells, self._notes = cells, notes
        rows = _distinctions(cells, _is_of_the_row, lambda cell: (cell["source"], cell["encoder"]))
        tasks = _distinctions(
            cells,
            lambda option: not _is_of_the_row(option) and option != "train_size",
            lambda cell: cell["task"],
        )
        sizes = [f" {cell['request'].get('train_size', '')}".rstrip() for cell in cells]
        placed = [
            Placed(
                cell,
                f"{cell['source'] or cell['encoder']}{row}",
                f"{cell['task']}{task}",
                f"{cell['task']}{size}{task}",
            )
            for cell, row, task, size in zip(cells, rows, tasks, sizes, strict=True)
        ]
        order = {task: place for place, task in enumerate(dict.fromkeys(each.task for each in placed))}
        self.placed = sorted(placed, key=lambda each: (order[each.task], _size_order(each.result)))

    @cached_property
    def grids(self) -> list[Grid]:
        grids = [Grid(*each) for each in grouped(self.placed, lambda cell: cell.encoder).items()]
        return sorted(grids, key=lambda grid: not grid.has_gains)

    @property
    def notes(self) -> list[str]:
        notes = []
        if any(cell["sample"] for cell in self.cells):
            notes.append(
                "These scores are on --sample, which is synthetic and model-labelled, not real text."
            )
        if gains := [cell["gain"] for cell in self.cells if "gain" in cell]:
            covers = "; or ".join(dict.fromkeys(gain["covers"] for gain in gains))
            notes.append(
                f"* The 95% interval excludes zero. ** Also p < 0.05 after Holm's correction for "
                f"{len(gains)} comparison(s), which a verdict of helps or hurts requires."
            )
            notes.append(f"An interval covers {covers}.")
        return [*notes, *self._notes]


def grouped[T, K: Hashable](things: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for each in things:
        groups[key(each)].append(each)
    return dict(groups)


def _is_of_the_row(option: str) -> bool:
    return option in _OF_THE_ROW or option.startswith("pretrain.")


def _distinctions(
    cells: Sequence[Facts], counts: Callable[[str], bool], group: Callable[[Facts], Hashable]
) -> list[str]:
    """For each cell, those options that are not the same throughout its group, in brackets."""
    varying = {}
    for key, members in grouped(cells, group).items():
        options = sorted({option for cell in members for option in cell["request"] if counts(option)})
        values = {option: {repr(cell["request"].get(option)) for cell in members} for option in options}
        varying[key] = {option: _shortener(option, members) for option in options if len(values[option]) > 1}

    def describe(cell: Facts) -> str:
        request = cell["request"]
        parts = [
            f"{option}={short(request[option])}"
            for option, short in varying[group(cell)].items()
            if option in request
        ]
        return f" ({', '.join(parts)})" if parts else ""

    return list(map(describe, cells))


def _shortener(option: str, cells: Sequence[Facts]) -> Callable[[Any], str]:
    """A file goes by its name, unless two have the same."""

    def short(value: Any) -> str:
        return "+".join(Path(str(each)).name for each in as_list(value))

    values = {
        str(cell["request"][option]): cell["request"][option] for cell in cells if option in cell["request"]
    }
    return short if len(set(map(short, values.values()))) == len(values) else str


def _size_order(cell: Facts) -> tuple[bool, bool, float]:
    """Numbers of items, then shares, then the whole corpus."""
    size = cell["request"].get("train_size", "")
    return not size, size.endswith("%"), float(size.removesuffix("%") or 0)
