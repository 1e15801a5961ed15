"""Which results a report is of."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from quase_harness.errors import FileError, UsageError, unknown_name
from quase_harness.fingerprint import data_digest
from quase_harness.jobs import FORMAT, Facts, open_step
from quase_harness.lines import read_json, suffix_of
from quase_harness.request import as_list
from quase_harness.statistics import with_correction
from quase_harness.steps.publishing import RESULT
from quase_harness.store import Store


def collect(
    files: Sequence[Path],
    store: Store,
    *,
    source: Any = None,
    encoder: Any = None,
    task: Any = None,
    sample: bool = False,
) -> tuple[list[Facts], list[str]]:
    """The cells, corrected for their number, and notes on what was left out."""
    cells = _latest(cell for file in files for cell in _of_file(file, store)) if files else _stored(store)
    notes = []
    if not cells:
        raise UsageError(
            f"There are no results in {store.root.parent}: use `harness run` or `harness matrix` first."
        )
    for key, wanted in (("source", source), ("encoder", encoder), ("task", task)):
        if names := [name.strip() for each in as_list(wanted) for name in each.split(",")]:
            present = {cell[key] for cell in cells if cell[key]}
            if missing := [name for name in names if name not in present]:
                raise unknown_name(f"result for the {key}", missing[0], present)
            cells = [cell for cell in cells if cell[key] in names]

    real, synthetic = ([cell for cell in cells if cell["sample"] is kind] for kind in (False, True))
    if sample and not synthetic:
        raise UsageError("None of these results is from --sample.")
    if real and synthetic and not sample:
        notes.append(f"{len(synthetic)} result(s) from --sample are left out; report --sample shows them.")
    return with_correction(synthetic if sample else real or synthetic), notes


def _stored(store: Store) -> list[Facts]:
    folders = sorted((store.root / "result").glob("*/"), key=lambda folder: folder.stat().st_mtime_ns)
    whole = (folder for folder in folders if not folder.suffix and open_step(folder))
    cells = _latest(cell for folder in whole for cell in _saved(folder / RESULT))
    return sorted(cells, key=lambda cell: (cell["task"], cell["encoder"], cell["source"] or ""))


def _latest(cells: Iterable[Facts]) -> list[Facts]:
    """One result for each request. A later failure, such as data not being found, hides no score."""
    latest: dict[str, Facts] = {}
    for cell in cells:
        key = data_digest(cell["request"])
        if (
            key not in latest
            or cell["status"] not in ("failed", "not run")
            or latest[key]["status"] != "done"
        ):
            latest[key] = cell
    return list(latest.values())


def _of_file(file: Path, store: Store) -> list[Facts]:
    if suffix_of(file) != ".toml":
        return _saved(file)
    from quase_harness.grid.options import expand
    from quase_harness.plan.cell import Cell
    from quase_harness.plan.planner import Planner

    stored, planner = {data_digest(cell["request"]): cell for cell in _stored(store)}, Planner(store)
    headings = [Cell(request, planner).check().heading for request in expand(file, {})]
    return [stored.get(data_digest(each["request"]), {**each, "status": "not run"}) for each in headings]


def _saved(file: Path) -> list[Facts]:
    document = read_json(file)
    cells = document.get("cells", [document]) if isinstance(document, dict) else None
    if not (
        isinstance(cells, list)
        and all(isinstance(cell, dict) and {"request", "status"} <= set(cell) for cell in cells)
    ):
        raise FileError(file, None, "this is not what `harness run --json` or `harness matrix --json` prints")
    if newer := [cell.get("format") for cell in cells if cell.get("format") != FORMAT]:
        raise FileError(file, None, f"it has format {newer[0]}; this release reads {FORMAT}. Upgrade quase")
    return cells
