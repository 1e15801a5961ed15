"""A result's stored predictions as a figure, so that any two cells can be compared with an interval."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from quase_harness.answers import AnswerF1
from quase_harness.errors import unknown_name
from quase_harness.experiments.outcome import Measured
from quase_harness.fingerprint import data_digest
from quase_harness.metric import Counts, Metric, add
from quase_harness.registry import installed
from quase_harness.statistics import Run, by_document, paired_gain

Only = Mapping[str, str | tuple[int, int]]
"""For some traits of a question: the value, or the least and the most, that it must have."""


@dataclass(frozen=True, kw_only=True)
class Score(Measured):
    runs: Sequence[Run]
    score: Callable[[Counts], float]
    test: str
    """A hash of what it was scored on, and how."""

    def __sub__(self, other: Measured) -> Measured:
        paired = isinstance(other, Score) and (other.test, len(other.runs)) == (self.test, len(self.runs))
        if isinstance(other, Score) and paired and len(self.runs[0]) > 1:
            gain = paired_gain(self.runs, other.runs, self.score)
            return Measured(gain.mean, gain.high - gain.mean)
        return super().__sub__(other)


def score_of(result: Mapping[str, Any], show: str, asked: str | None, only: Only) -> Score | None:
    """Of a run's task, or of a pre-training's answers to the questions of the source `asked`."""
    metric: Metric = installed().tasks[result["task"]].metric if "task" in result else AnswerF1()
    saved = (
        list(map(_read, result["score"]["predictions"])) if "task" in result else answers_of(result, asked)
    )
    if not saved:
        return None
    gold, documents = saved[0]["gold"], saved[0]["documents"]
    traits = saved[0].get("traits", [{}] * len(gold))
    if not (kept := [at for at, each in enumerate(traits) if has(each, only)]):
        return None
    runs = [
        by_document(
            [metric.count(gold[at], each["predicted"][at]) for at in kept], [documents[at] for at in kept]
        )
        for each in saved
    ]
    figures = {name for name, each in metric.report(add(runs[0])).items() if isinstance(each, int | float)}
    if show not in figures:
        raise unknown_name("figure to show", show, figures)

    def score(counts: Counts) -> float:
        return metric.score(counts) if show == "score" else metric.report(counts)[show]

    test = data_digest([show, gold, documents, kept])
    return Score(fmean(score(add(run)) for run in runs), runs=runs, score=score, test=test)


def answers_of(result: Mapping[str, Any], asked: str | None = None) -> list[dict[str, Any]]:
    """What `score_answers` stored, if it had any question to ask."""
    path = result["qa_predictions"].get(asked or result["source"])
    return [_read(path)] if path else []


def has(traits: Mapping[str, Any], only: Only) -> bool:
    for name in only:
        if name not in traits:
            raise unknown_name("trait", name, traits)
    return all(
        traits[name] == wanted if isinstance(wanted, str) else wanted[0] <= traits[name] <= wanted[1]
        for name, wanted in only.items()
    )


def _read(path: str) -> dict[str, Any]:
    saved: dict[str, Any] = json.loads(Path(path).read_bytes())
    return saved
