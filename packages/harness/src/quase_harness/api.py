"""The Python API. Each function returns the document that its command prints under `--json`."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from quase_harness import catalogue, files, saved, upkeep
from quase_harness.errors import FileError, UsageError, unknown_name
from quase_harness.failures import explained
from quase_harness.lines import read_json, suffix_of, write_whole
from quase_harness.metric import add
from quase_harness.plugins import QASource, TargetTask
from quase_harness.registry import installed
from quase_harness.request import EncoderRequest, RunRequest, as_list
from quase_harness.store import Store, copy_files
from quase_harness.tally import Tally

if TYPE_CHECKING:
    from quase_harness.trained_encoder import TrainedEncoder
    from quase_harness.trained_model import TrainedModel

Document = dict[str, Any]

_FORMATS = ("usual", "jsonl")


def run(*, encoder: str, task: str, output: str | Path | None = None, **options: Any) -> Document:
    """Train and test one cell beside its baseline, and copy the model to `output` if that is given.

    `options` are those of `harness run` with `_` for `-`; `set` is `{"section.key": value}`.
    """
    request = RunRequest.parse({"encoder": encoder, "task": task, **options})
    target = _new_folder(output)
    from quase_harness.plan.cell import Cell
    from quase_harness.plan.planner import Planner

    with Store(files.home()).in_use() as store:
        return _copied(Cell(request, Planner(store)).check().run(), target)


def pretrain(
    *, source: str, encoder: str, epochs: int | None = None, output: str | Path | None = None, **options: Any
) -> Document:
    """Pre-train an encoder on a QA source, and copy it to `output` if that is given."""
    if epochs is not None:
        options["set"] = {**options.get("set", {}), "pretrain.epochs": epochs}
    request = EncoderRequest.parse({"source": source, "encoder": encoder, **options})
    target = _new_folder(output)
    from quase_harness.plan.encoder_cell import EncoderCell
    from quase_harness.plan.planner import Planner

    with Store(files.home()).in_use() as store:
        return _copied(EncoderCell(request, Planner(store)).check().run(), target)


def matrix(
    file: str | Path | None = None, *, dry_run: bool = False, ray: str | bool | None = None, **options: Any
) -> Document:
    """Run every cell of a TOML file, or of `options`: those of `run`, each a value or a list of values.

    A cell that fails has the status `failed`, and raises nothing. `ray` is an address, or True to start one.
    """
    from quase_harness.grid.launching import launch
    from quase_harness.grid.options import expand

    return launch(lambda: expand(Path(file) if file else None, options), dry_run=dry_run, ray=ray)


def rank(file: str | Path | None = None, *, task: str, **options: Any) -> Document:
    """Order sources by how well their encoders' frozen features fit a task's labels. No task is trained.

    `file` and `options` are those of `matrix`.
    """
    from quase_harness import ranking

    with Store(files.home()).in_use() as store:
        return ranking.rank(Path(file) if file else None, {"task": task, **options}, store)


def reproduce(
    *names: str | Path,
    all: bool = False,
    paper: bool = False,
    setup: str | Path | None = None,
    format: str | None = None,
    dry_run: bool = False,
    ray: str | bool | None = None,
    **options: Any,
) -> Document:
    """Run experiments, installed or in TOML files, and set their figures beside the published ones.

    With no name, lists them. `paper` asks for the paper's own corpora. The file `setup`, and then
    `options`, which are those of `run`, change the cells.
    """
    catalogue = installed().experiments
    if not (names or all):
        return {"experiments": catalogue.listing()}
    from quase_harness.experiments import running

    chosen = [*(catalogue if all else ()), *map(running.named, names)]
    changes = running.Changes(paper, Path(setup) if setup else None, options)
    return running.reproduce(chosen, changes, format or "table", dry_run=dry_run, ray=ray)


def report(
    *given: str | Path, format: str | None = None, output: str | Path | None = None, **filters: Any
) -> Document:
    """Report on the stored results, or on those of matrix files or of what `--json` printed.

    `filters` are `source`, `encoder`, `task` and `sample`. Returns `cells`, and `text` or `output`.
    """
    from quase_harness import reporting

    paths, target = [Path(each).expanduser() for each in given], Path(output).expanduser() if output else None
    if target and target.exists() and any(path.exists() and target.samefile(path) for path in paths):
        raise UsageError(f"{target} is being reported on. Give --output another file.")
    write = reporting.writer(format, target)
    made = reporting.Report(*reporting.collect(paths, Store(files.home()), **filters))
    if not target:
        return {"cells": made.cells, "text": write(made)}
    write_whole(target, [write(made)])
    return {"cells": made.cells, "output": str(target)}


def check(name: str, *, file: str | Path | None = None, backbone: str | Path | None = None) -> Document:
    """Test a plugin, or all of a package's, against the contracts. `file` stands in for a missing sample."""
    from quase_harness import conformance

    return conformance.check(conformance.named(name), file, backbone)


def bench(*, encoder: str | None = None, seconds: float = 5, **options: Any) -> Document:
    """Time a `task`, or else an encoder, or else each encoder of the default matrix. Nothing is stored.

    `options` are those of `run`. Each case is repeated for about `seconds`.
    """
    if not 0 <= seconds < math.inf:
        raise UsageError("--seconds must be zero or more.")
    from quase_harness.timing import cases

    with TemporaryDirectory() as home:
        return cases.bench(encoder, options, seconds, Store(Path(home)))


def list_cache(*, kind: Sequence[str] = ()) -> Document:
    """Every stored step, or those of some kinds."""
    found = upkeep.entries(Store(files.home()), as_list(kind))
    return {"home": str(files.home()), "entries": found, "bytes": sum(each["bytes"] for each in found)}


def prune_cache(
    *ids: str,
    kind: Sequence[str] = (),
    older_than: float | None = None,
    all: bool = False,
    dry_run: bool = False,
) -> Document:
    """Remove the named steps, or those of some kinds. With neither: features and what killed commands left.

    `all` takes everything but models and results. `older_than` spares what was used within so many days.
    """
    return upkeep.prune(Store(files.home()), ids, as_list(kind), older_than, everything=all, dry_run=dry_run)


def load(
    folder: str | Path, *, device: str = "auto", precision: str = "auto"
) -> TrainedEncoder | TrainedModel:
    """Open the `model` folder of a `pretrain` or a `run`."""
    from quase_harness.runtime import Runtime
    from quase_harness.trained_encoder import TrainedEncoder
    from quase_harness.trained_model import TrainedModel

    folder = Path(folder).expanduser()
    kind = TrainedModel if "task" in saved.description(folder) else TrainedEncoder
    return kind.load(folder, Runtime.choose(device, precision))


def predict(
    model: str | Path,
    file: str | Path | None = None,
    *,
    text: str | None = None,
    question: str | None = None,
    format: str | None = None,
    output: str | Path | None = None,
    device: str = "auto",
    precision: str = "auto",
) -> Document:
    """Run a task model, or ask an encoder, on a file or on `text`.

    Returns `predictions`; with `format` (`usual` or `jsonl`) their `text`; with `output` only their number.
    """
    if (file is None) == (text is None):
        raise UsageError("Give either a file or --text.")
    if format not in (None, *_FORMATS):
        raise unknown_name("format", str(format), _FORMATS)
    target = files.new_file(output)
    from quase_harness.predicting import predictions

    with explained("Predicting"):
        loaded = load(model, device=device, precision=precision)
        made = predictions(loaded, Path(file) if file else None, text, question)
        if target:
            format = format or ("jsonl" if suffix_of(target) in (".jsonl", ".json") else "usual")
            return {"output": str(target), "items": write_whole(target, (each.text(format) for each in made))}
        if format:
            return {"text": "".join(each.text(format) for each in made)}
        return {"predictions": [each.record for each in made]}


def load_metric(task: str) -> Any:
    """A task's metric as a Hugging Face `evaluate` module. It needs no network."""
    import evaluate

    return evaluate.load(str(Path(__file__).with_name("task_metric.py")), installed().tasks[task].name)


def inspect(
    file: str | Path,
    *,
    source: str | None = None,
    task: str | None = None,
    corpus: str | None = None,
    data_dir: Path | None = None,
) -> Document:
    """Count what the reader of a source or a task makes of a file."""
    if bool(source) == bool(task):
        raise UsageError("Give either --source or --task.")
    reader: QASource | TargetTask
    if source:
        reader = installed().sources[source]
        origin = reader.corpus
    else:
        name, origin = installed().tasks[task or ""].choose_corpus(corpus)
        reader = installed().tasks[task or ""].for_corpus(name)
    tally = Tally(
        reader,
        files.DataFolder(data_dir).with_companions(files.users_file(Path(file), reader), reader, origin),
    )
    deque(tally, maxlen=0)
    return tally.facts


def score(file: str | Path, *, task: str) -> Document:
    """Score a file of the form `{"gold": [...], "predicted": [...]}` with a task's metric."""
    metric, path = installed().tasks[task].metric, Path(file).expanduser()
    match read_json(path):
        case {"gold": list(gold), "predicted": list(predicted)}:
            if len(gold) != len(predicted):
                raise FileError(
                    path, None, f"it has {len(gold)} gold entries and {len(predicted)} predicted ones"
                )
        case _:
            raise FileError(path, None, 'expected an object with the lists "gold" and "predicted"')
    counts = []
    for index, entry in enumerate(zip(gold, predicted, strict=True)):
        try:
            counts.append(metric.count(*entry))
        except (ValueError, TypeError) as error:
            raise FileError(path, None, f"entry {index} (counted from 0): {error}") from None
    return {"task": task, **metric.report(add(counts))}


def list_plugins() -> Document:
    """The installed sources, encoders, tasks and experiments, and the packages that did not load."""
    registry = installed()
    return {
        "sources": registry.sources.listing(),
        "encoders": registry.encoders.listing(),
        "tasks": registry.tasks.listing(),
        "experiments": registry.experiments.listing(),
        "errors": list(registry.errors),
    }


def list_data(*names: str, data_dir: Path | None = None) -> Document:
    """The named sources and corpora, or all: licence, citation, and each file's address, hash and state."""
    folder = files.DataFolder(data_dir)
    return {"corpora": [entry.describe(folder) for entry in catalogue.entries(names)]}


def fetch_data(name: str, *names: str, all: bool = False, data_dir: Path | None = None) -> Document:
    """Download the missing files of sources and corpora: into `data_dir` if it is given."""
    folder = files.DataFolder(data_dir, writable=data_dir is not None)
    entries = catalogue.entries([name, *names])
    for entry in entries:
        entry.fetch(folder, everything=all)
    return {"corpora": [entry.describe(folder) for entry in entries]}


def _new_folder(output: str | Path | None) -> Path | None:
    target = Path(output).expanduser().absolute() if output else None
    if target and target.exists() and (target.is_file() or any(target.iterdir())):
        raise UsageError(f"{target} is in use. Give --output a new or empty folder.")
    return target


def _copied(document: Document, target: Path | None) -> Document:
    if not (target and "model" in document):
        return document
    copy_files(Path(document["model"]), target)
    return {**document, "model": str(target)}
