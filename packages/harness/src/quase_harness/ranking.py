"""`harness rank`: which source will help a task, before the task is trained."""

from collections import Counter
from pathlib import Path

from quase_harness import tables
from quase_harness.errors import HarnessError, UsageError
from quase_harness.grid.options import expand
from quase_harness.grid.reading import Options
from quase_harness.grid.running import Matrix
from quase_harness.jobs import FORMAT, Facts
from quase_harness.plan.cell import Cell
from quase_harness.plan.encoder import SAMPLE_NOTE
from quase_harness.plan.planner import Planner
from quase_harness.plan.task import TaskPlan
from quase_harness.plugins import QAEncoder
from quase_harness.registry import installed
from quase_harness.request import ENCODER_OPTIONS, RunRequest
from quase_harness.store import Store


def rank(file: Path | None, options: Options, store: Store) -> Facts:
    """The encoders are those that `run` would pre-train, so that it need not do so again."""
    planner, requests = Planner(store), expand(file, options)
    if len({each.key([*TaskPlan.options, "train_size"]) for each in requests}) > 1:
        raise UsageError("Sources are ranked for one task, with one corpus and one --train-size.")
    plan = TaskPlan(requests[0], planner)
    if not plan.task.has_probe:  # before any pre-training
        raise UsageError(f"The task '{plan.task.name}' has no `probe`, which ranking needs.")
    requests = [each for each in requests if each.source]
    if not requests:
        raise UsageError("There is nothing to rank: choose an encoder that uses QA data, such as s-quase.")
    if not (options.get("encoder") or file):
        requests = _suited(requests, plan, store)

    matrix = Matrix(requests, planner)
    rows = [_row(cell, matrix.failures.get(cell), store) for cell in matrix.cells if isinstance(cell, Cell)]
    ranked = sorted((each for each in rows if "gain" in each), key=lambda each: -each["gain"])
    return {
        "format": FORMAT,
        "task": plan.task.name,
        "corpus": plan.data.name,
        "ranking": ranked,
        "unranked": [each for each in rows if "gain" not in each],
        "counts": dict(Counter(each["status"] for each in rows)),
        "sample": requests[0].sample,
        "notes": [SAMPLE_NOTE] * requests[0].sample + plan.data.notes,
    }


def _suited(requests: list[RunRequest], plan: TaskPlan, store: Store) -> list[RunRequest]:
    pairs = len(next(tables.inputs(store.build(plan.data.tables["train"]).folder))) == 2
    names = {each.name for each in installed().encoders if isinstance(each, QAEncoder) and each.suits_pairs}
    return [each for each in requests if (each.encoder in names) == pairs]


def _row(cell: Cell, failure: HarnessError | None, store: Store) -> Facts:
    request = cell.request
    options = {
        name: value for name, value in request.recorded().items() if name in ENCODER_OPTIONS or "." in name
    }
    heading = {"source": request.source, "encoder": request.encoder, "options": options}
    try:
        if failure:
            raise failure
        if not cell.probes:
            return {
                **heading,
                "status": "not applicable",
                "error": "every QA pair would leak the task's data",
            }
        baseline, treatment = map(store.build, cell.probes)
    except HarnessError as error:
        return {**heading, "status": "failed", "error": str(error)}
    return {
        **heading,
        "status": "done",
        **treatment.facts,
        "baseline": baseline.facts["logme"],
        "gain": treatment.facts["logme"] - baseline.facts["logme"],
        "seconds": treatment.seconds,
    }
