"""Predictions -> scores, the gain, and where it comes from."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import fmean, stdev

from quase_harness import tables
from quase_harness.breakdown import Scored, breakdown
from quase_harness.errors import UsageError
from quase_harness.jobs import Artifact, Facts
from quase_harness.metric import Metric, add
from quase_harness.plugins import TargetTask
from quase_harness.statistics import Run, by_document, paired_gain
from quase_harness.steps.fitting import PREDICTIONS


def compare(
    folder: Path,
    task: TargetTask,
    test: Artifact,
    size: int,
    treatment: Sequence[Artifact],
    baseline: Sequence[Artifact],
) -> Facts:
    """Each arm has predictions for each seed. An encoder with no QA data has no baseline."""
    metric = task.metric
    examples = tables.examples(test.folder, tables.draw(test.folder, size, 0))
    documents = [example.document for example in examples for _ in task.entries(example.target)]
    arms = [[_scored(each, metric) for each in arm] for arm in (treatment, baseline)]
    runs, baseline_runs = ([by_document(each.counts, documents) for each in arm] for arm in arms)
    facts = {"score": _summary(runs, metric), "breakdown": breakdown(task, examples, *arms)}
    if baseline:
        if len(runs[0]) < 2:
            raise UsageError("An interval for the gain needs at least two test items that can be scored.")
        gain = paired_gain(runs, baseline_runs, metric.score)
        noise = "the test set and the task's seeds" if len(runs) > 1 else "the test set alone (one seed)"
        covers = f"the noise of {noise}, given one pre-training run"
        facts["baseline"] = _summary(baseline_runs, metric)
        facts["gain"] = {
            **asdict(gain),
            "verdict": gain.verdict,
            "covers": covers,
            "resampled_units": len(runs[0]),
        }
    return facts


def _scored(predictions: Artifact, metric: Metric) -> Scored:
    saved = json.loads((predictions.folder / PREDICTIONS).read_bytes())
    return Scored(saved["predicted"], list(map(metric.count, saved["gold"], saved["predicted"], strict=True)))


def _summary(runs: Sequence[Run], metric: Metric) -> Facts:
    scores = [metric.score(add(run)) for run in runs]
    others = [metric.also(add(run)) for run in runs]
    return {
        "mean": fmean(scores),
        "std": stdev(scores) if len(scores) > 1 else 0.0,
        "runs": scores,
        "also": {name: fmean(each[name] for each in others) for name in others[0]},
    }
