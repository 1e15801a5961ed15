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
from quase_harness.steps import selection
from quase_harness.store import Step


class SourceData:
    """Names and options are checked at once; files are read when first needed."""

    def __init__(self, request: EncoderRequest, planner: Planner) -> None:
        self._request, self._planner = request, planner
        self.trained_on = sorted(source_names(request.source or ""))
        """In the order of their names, so that `a+b` and `b+a` share their steps."""
        names = source_names(request.source or "", *request.also_ask)
        self._given = {
            "train": by_source(request.source_train, names, "--source-train"),
            "dev": by_source(request.source_dev, names, "--source-dev"),
        }
        self._budgets = by_source(request.source_pairs, names, "--source-pairs")
        for budgets in filter(None, self._budgets.values()):
            if len(budgets) > 1 or not (budgets[0].isdecimal() and int(budgets[0])):
                raise UsageError("--source-pairs takes one number for a source, as in qa-re=100000.")

    @cached_property
    def splits(self) -> dict[str, Splits]:
        return {name: self._read(name) for name in sorted(self._given["train"])}

    def _read(self, name: str) -> Splits:
        source, sample, planner = installed().sources[name], self._request.sample, self._planner
        given = {split: tuple(map(Path, files[name])) for split, files in self._given.items()}
        data = planner.data_folder(self._request.data_dir)
        return planner.once(
            (Splits, name, *given.values(), sample, data),
            lambda: Splits(source, source.corpus, given, sample=sample, data=data, store=planner.store),
        )

    @cached_property
    def train(self) -> Step:
        tables = list(map(self._within_budget, self.trained_on))
        return self._planner.once((union, *tables), lambda: union(tables, "sources"))

    def _within_budget(self, name: str) -> Step:
        table = self.splits[name].tables["train"]
        for budget in self._budgets[name]:
            label = f"Drawing QA pairs of {name}"
            table = self._planner.step(selection.select_pairs, label, source=table, budget=int(budget))
        return table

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


def source_names(union: str, *others: str) -> list[str]:
    names = [installed().sources[name.strip()].name for name in union.split("+")]
    if len(set(names)) < len(names):
        raise UsageError("--source names one source twice. To read several files, repeat --source-train.")
    return list(dict.fromkeys([*names, *(installed().sources[name.strip()].name for name in others)]))


def by_source(given: Sequence[str], sources: Sequence[str], option: str) -> dict[str, list[str]]:
    """`NAME=VALUE` says whose a value is. A bare one goes to the one source that can want it."""
    values: dict[str, list[str]] = {name: [] for name in sources}
    takers = [name for name in values if len(values) == 1 or not installed().sources[name].corpus.files]
    for each in given:
        name, equals, value = each.partition("=")
        if equals and name in values:
            values[name].append(value)
        elif len(takers) == 1:
            values[takers[0]].append(each)
        else:
            names, what = ", ".join(values), "budget" if option.endswith("pairs") else "file"
            raise UsageError(f"Say whose {what} it is: {option} NAME={each}, where NAME is one of {names}.")
    return values
