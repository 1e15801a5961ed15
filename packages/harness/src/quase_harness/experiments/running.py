"""Runs the cells of several experiments as one matrix, so that they share their steps."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from quase_harness.errors import HarnessError, UsageError, unknown_name
from quase_harness.experiments.outcome import Measured, Outcome
from quase_harness.experiments.printing import parts_of
from quase_harness.experiments.setups import Changes, differences, request_of
from quase_harness.experiments.table import TableExperiment
from quase_harness.failures import explained
from quase_harness.grid.launching import launch
from quase_harness.jobs import Facts
from quase_harness.lines import suffix_of
from quase_harness.plan.encoder import SAMPLE_NOTE
from quase_harness.plugins import Experiment
from quase_harness.registry import installed
from quase_harness.reporting.writers import TEXT_FORMATS
from quase_harness.request import EncoderRequest

__all__ = ["Changes", "named", "reproduce"]

_FOR_JUDGING = ("sample", "data_dir", "device")
_NAMED_BY_THE_EXPERIMENT = ("encoder", "task")


def named(name: str | Path) -> Experiment:
    if suffix_of(Path(name)) == ".toml":
        return TableExperiment(Path(name).expanduser())
    return installed().experiments[str(name)]


def reproduce(
    experiments: Sequence[Experiment], changes: Changes, format: str, *, dry_run: bool, ray: str | bool | None
) -> Facts:
    if format not in TEXT_FORMATS:
        raise unknown_name("format", format, TEXT_FORMATS)
    if fixed := [name for name in _NAMED_BY_THE_EXPERIMENT if name in changes.common]:
        raise UsageError(f"An experiment chooses its own {fixed[0]}s.")
    requests: dict[str, EncoderRequest] = {}
    plans = []
    for experiment in dict.fromkeys(experiments):
        published = experiment.cells(paper=changes.paper)
        changed = changes.applied(experiment, published)
        own = [request_of(each) if each else None for each in changed]
        keys = [each.model_dump_json() if each else None for each in own]
        requests |= {key: each for key, each in zip(keys, own, strict=True) if key and each}
        plans.append((experiment, keys, list(differences(published, changed))))

    matrix = launch(lambda: list(requests.values()), dry_run=dry_run, ray=ray)
    if dry_run:
        return matrix
    results = dict(zip(requests, matrix["cells"], strict=True))
    documents = [
        _judged(
            experiment, [results[key] if key else {"status": "not run"} for key in keys], changes, departures
        )
        for experiment, keys, departures in plans
    ]
    text = TEXT_FORMATS[format]([part for each in documents for part in parts_of(each)])
    return {**matrix, "experiments": documents, "text": text}


def _judged(
    experiment: Experiment, results: Sequence[Facts], changes: Changes, departures: list[str]
) -> Facts:
    options = {name: changes.common[name] for name in _FOR_JUDGING if name in changes.common}
    errors = list(dict.fromkeys(each["error"] for each in results if "error" in each))
    try:
        with explained(experiment.name):
            outcome = experiment.judge(results, options, paper=changes.paper)
    except HarnessError as error:  # such as a missing file, which should not cost the other experiments
        outcome, errors = Outcome({}, []), [*errors, str(error)]
    return {
        "name": experiment.name,
        "title": experiment.description,
        "figures": [
            {"row": row, "column": column, "published": each.published, **_figure("measured", each.measured)}
            for (row, column), each in outcome.figures.items()
        ],
        "claims": [
            {
                "claim": claim.text,
                "verdict": claim.verdict,
                "evidence": [
                    {"what": each.what, "outcome": each.outcome, **_figure("difference", each.difference)}
                    for each in claim.evidence
                ],
            }
            for claim in outcome.claims
        ],
        "differences": departures,
        "notes": [*outcome.notes, *([SAMPLE_NOTE] if options.get("sample") else [])],
        "errors": errors,
    }


def _figure(name: str, figure: Measured | str | None) -> Mapping[str, Any]:
    if isinstance(figure, Measured):
        return {name: figure.value, "margin": figure.margin}
    return {name: figure, "margin": None}
