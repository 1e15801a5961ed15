"""Set-ups: files that change the cells of experiments, to suit the corpora and the machine at hand."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from quase_harness.errors import UsageError
from quase_harness.grid.options import nested, with_own_files, without_qa
from quase_harness.grid.reading import Options, opened, tidy, with_files
from quase_harness.plugins import Experiment, QAEncoder
from quase_harness.registry import installed
from quase_harness.request import BY_SOURCE, EncoderRequest, RunRequest, as_list

_OF_THE_MACHINE = ("data_dir", "device", "precision")
_OF_A_CORPUS = ("corpus", "train", "dev", "test", *BY_SOURCE)


class Change(NamedTuple):
    options: Options
    where: Mapping[str, Any] = {}
    """Options as the experiment has them, and `experiment`. A list stands for any of its values."""
    skip: bool = False

    def fits(self, cell: Options) -> bool:
        return all(str(cell.get(key)) in map(str, as_list(value)) for key, value in self.where.items())


def read_setup(file: Path, data_dir: Path | None) -> list[Change]:
    with opened(file) as content:
        tables = content.pop("change", [])
        if not isinstance(tables, list) or not all(
            isinstance(each, dict) and isinstance(each.get("where"), dict) for each in tables
        ):
            raise UsageError('each [[change]] needs a condition, such as where = { task = "ner" }')
        changes = []
        for table in (content, *tables):
            where, skip = table.pop("where", {}), table.pop("skip", False)
            names = {"experiment": where.pop("experiment")} if "experiment" in where else {}
            options = with_files(tidy(table), file, data_dir)
            data_dir = data_dir or options.get("data_dir")
            changes.append(Change(options, tidy(where) | names, bool(skip)))
    return changes


@dataclass
class Changes:
    """In rising order of precedence: the open corpora, the user's set-up, and the flags."""

    paper: bool
    setup: Path | None
    flags: Options

    def __post_init__(self) -> None:
        flags = tidy({name: value for name, value in self.flags.items() if value is not None})
        setup = read_setup(self.setup.expanduser(), flags.get("data_dir")) if self.setup else []
        self._changes = [*setup, Change(flags)]
        self.common: Options = {
            name: value for each in self._changes if not each.where for name, value in each.options.items()
        }
        """What holds for every cell."""
        if self.paper and self.common.get("sample"):
            raise UsageError("--paper cannot go with --sample, which chooses the data too.")

    def applied(self, experiment: Experiment, cells: Sequence[Mapping[str, Any]]) -> list[Options | None]:
        """None for a cell that is skipped."""
        changes = self._changes
        if experiment.open_setup and not (self.paper or self.common.get("sample")):
            changes = [*read_setup(experiment.open_setup, None), *changes]
        changed = [_changed(dict(cell), experiment.name, changes) for cell in cells]
        pretrained = iter(
            with_own_files([each for each in changed if each and "source" in each], self.common)
        )
        return [next(pretrained) if each and "source" in each else each for each in changed]


def _changed(cell: Options, experiment: str, changes: Iterable[Change]) -> Options | None:
    fitting = [each for each in changes if each.fits({**cell, "experiment": experiment})]
    if any(each.skip for each in fitting):
        return None
    options = {name: value for each in fitting for name, value in each.options.items()}
    if options.get("sample"):
        cell = {name: value for name, value in cell.items() if name not in _OF_A_CORPUS}
    options = cell | options
    if not isinstance(installed().encoders[str(options.get("encoder"))], QAEncoder):
        options = without_qa(options)
    if "task" in options:
        return options
    known = (*EncoderRequest.model_fields, *EncoderRequest.sections)
    return {name: value for name, value in options.items() if name.partition(".")[0] in known}


def request_of(options: Options) -> EncoderRequest:
    return (RunRequest if "task" in options else EncoderRequest).parse(nested(options))


def differences(published: Sequence[Mapping[str, Any]], changed: Sequence[Options | None]) -> Iterator[str]:
    """Where the cells that run depart from those of the experiment, in words."""
    found: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for before, after in zip(published, changed, strict=True):
        for name, value in (after or {}).items():
            here, there = _shown(value), _shown(before.get(name))
            if here and here != there and name not in _OF_THE_MACHINE:
                text = f"{name} is {here}" + (f", not {there}" if there else "")
                found[text][before.get("task") or before["encoder"]] = None
    everywhere = {each.get("task") or each["encoder"] for each in changed if each}
    for text, places in found.items():
        yield text if set(places) == everywhere else f"{text} ({', '.join(places)})"
    if skipped := changed.count(None):
        yield f"{skipped} of its {len(changed)} figures are left out"


def _shown(value: Any) -> str:
    """A file goes by its name, since the text may be passed on."""
    texts = (str(each).rpartition("=")[2] for each in as_list(value))
    return " and ".join(Path(text).name for text in texts)
