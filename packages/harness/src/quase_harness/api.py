"""The Python API. Each function returns the document that its command prints under `--json`."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from quase_harness import catalogue, files, saved
from quase_harness.errors import FileError, RunError, UsageError, unknown_name
from quase_harness.lines import read_lines, suffix_of, write_whole
from quase_harness.metric import add
from quase_harness.plugins import QASource, TargetTask
from quase_harness.registry import installed
from quase_harness.request import EncoderRequest, RunRequest
from quase_harness.store import FORMAT, Store, copy_files
from quase_harness.tally import Tally

if TYPE_CHECKING:
    from quase_harness.trained_encoder import TrainedEncoder
    from quase_harness.trained_model import TrainedModel

Document = dict[str, Any]

_FORMATS = ("usual", "jsonl")


def run(*, encoder: str, task: str, **options: Any) -> Document:
    """Train and test one cell beside its baseline.

    `options` are those of `harness run` with `_` for `-`; `set` is `{"section.key": value}`.
    """
    request = RunRequest.parse({"encoder": encoder, "task": task, **options})
    from quase_harness.plan.cell import Cell

    with _explaining_memory():
        return Cell(request, Store(files.home())).run()


def pretrain(
    *, source: str, encoder: str, epochs: int | None = None, output: str | Path | None = None, **options: Any
) -> Document:
    """Pre-train an encoder on a QA source, and copy it to `output` if that is given."""
    if epochs is not None:
        options["set"] = {**options.get("set", {}), "pretrain.epochs": epochs}
    request = EncoderRequest.parse({"source": source, "encoder": encoder, **options})
    target = Path(output).expanduser().absolute() if output else None
    from quase_harness.plan.encoder import EncoderPlan

    store = Store(files.home())
    plan = EncoderPlan(request, store)
    if target and target.exists() and (target.is_file() or any(target.iterdir())):
        raise UsageError(f"{target} is in use. Give --output a new or empty folder.")
    step = plan.pretrained(plan.select())
    with _explaining_memory():
        report = plan.report(step)
    if target:
        copy_files(store.build(step).folder, target)
    return {
        "format": FORMAT,
        **plan.origin(),
        **report,
        "model": str(target or store.build(step).folder),
        "notes": plan.notes,
        "files": plan.files,
        "settings": {"pretrain": plan.settings.model_dump()},
    }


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
    target = Path(output).expanduser() if output else None
    if target and target.exists():
        raise UsageError(f"{target} exists. Give --output a new file.")
    from quase_harness.predicting import predictions

    with _explaining_memory():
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
    try:
        content = json.loads("\n".join(line for _, line in read_lines(path)))
    except json.JSONDecodeError as error:
        raise FileError(path, error.lineno, f"this is not valid JSON: {error.msg}") from None
    match content:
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
    """The installed sources, encoders and tasks, and the packages that did not load."""
    registry = installed()
    return {
        "sources": registry.sources.listing(),
        "encoders": registry.encoders.listing(),
        "tasks": registry.tasks.listing(),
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


@contextmanager
def _explaining_memory() -> Iterator[None]:
    import torch

    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # Torch's CPU allocator raises a plain RuntimeError.
        if not (
            isinstance(error, MemoryError | torch.OutOfMemoryError) or "can't allocate memory" in str(error)
        ):
            raise
        raise RunError(
            "The run ran out of memory. Lower pretrain.batch_pairs or task.batch_words with --set, "
            "or choose a smaller --backbone. Finished steps are kept."
        ) from error
