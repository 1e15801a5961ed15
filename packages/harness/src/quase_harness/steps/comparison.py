"""Predictions -> scores and the gain -> the stored result."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import fmean, stdev

from quase_harness.errors import UsageError
from quase_harness.metric import Counts, Metric, add
from quase_harness.plugins import TargetTask
from quase_harness.statistics import Run, paired_gain
from quase_harness.steps.fitting import PREDICTIONS
from quase_harness.store import Artifact, Facts, write_json


def compare(
    folder: Path, task: TargetTask, treatment: Sequence[Artifact], baseline: Sequence[Artifact]
) -> Facts:
    """Each arm has predictions for each seed. An encoder with no QA data has no baseline."""
    metric = task.metric
    runs, baseline_runs = ([_counts(each, metric) for each in arm] for arm in (treatment, baseline))
    facts = {"score": _summary(runs, metric)}
    if baseline:
        if len(runs[0]) < 2:
            raise UsageError("An interval for the gain needs at least two test items that can be scored.")
        gain = paired_gain(runs, baseline_runs, metric.score)
        verdict = "helps" if gain.low > 0 else "hurts" if gain.high < 0 else "no clear effect"
        noise = "the test set and the task's seeds" if len(runs) > 1 else "the test set alone (one seed)"
        covers = f"the noise of {noise}, given one pre-training run"
        facts["baseline"] = _summary(baseline_runs, metric)
        facts["gain"] = {
            **asdict(gain),
            "verdict": verdict,
            "covers": covers,
            "resampled_units": len(runs[0]),
        }
    return facts


def result(folder: Path, document: Facts) -> None:
    write_json(folder / "result.json", document)


def _counts(predictions: Artifact, metric: Metric) -> Run:
    """By document; by entry if the test set is one document, which would leave nothing to resample."""
    saved = json.loads((predictions.folder / PREDICTIONS).read_bytes())
    units = saved["documents"] if len(set(saved["documents"])) > 1 else range(len(saved["gold"]))
    grouped: defaultdict[object, list[Counts]] = defaultdict(list)
    for unit, gold, predicted in zip(units, saved["gold"], saved["predicted"], strict=True):
        grouped[unit].append(metric.count(gold, predicted))
    return [add(counts) for counts in grouped.values()]


def _summary(runs: Sequence[Run], metric: Metric) -> Facts:
    scores = [metric.score(add(run)) for run in runs]
    return {"mean": fmean(scores), "std": stdev(scores) if len(scores) > 1 else 0.0, "runs": scores}
