"""Where a gain comes from: scores by label and by length, and the examples that changed."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from quase_harness.data import Example, joined, length
from quase_harness.jobs import Facts
from quase_harness.metric import Counts, Metric, add
from quase_harness.plugins import TargetTask

_LENGTH_BINS = 5
_LABELS = 30
_EXAMPLES = 4
_ANNOTATIONS = 8
_CHARACTERS = 700


class Scored(NamedTuple):
    """One model's prediction and counts for each entry of the test set."""

    predicted: Sequence[Any]
    counts: Sequence[Counts]


class Entry(NamedTuple):
    example: Example
    number: int
    gold: Any


Arms = dict[str, Sequence[Scored]]


def breakdown(
    task: TargetTask, examples: Sequence[Example], treatment: Sequence[Scored], baseline: Sequence[Scored]
) -> Facts:
    entries = [Entry(each, *entry) for each in examples for entry in enumerate(task.entries(each.target))]
    words = [length(entry.example.texts) for entry in entries]
    arms = {"score": treatment, **({"baseline": baseline} if baseline else {})}
    facts = {"by_label": _by_label(task.metric, arms), "by_length": _by_length(task.metric, arms, words)}
    return {**facts, **_changes(task, entries, words, treatment, baseline)} if baseline else facts


def _by_label(metric: Metric, arms: Arms) -> list[Facts]:
    """F1 on the commonest gold labels, as a mean over seeds."""
    tables = {name: [metric.per_label(add(run.counts)) for run in arm] for name, arm in arms.items()}
    gold = {label: row["gold"] for label, row in tables["score"][0].items() if row["gold"]}
    return [
        {
            "label": label,
            "gold": gold[label],
            **{name: fmean(table[label]["f1"] for table in each) for name, each in tables.items()},
        }
        for label in sorted(gold, key=lambda label: -gold[label])[:_LABELS]
    ]


def _by_length(metric: Metric, arms: Arms, words: Sequence[int]) -> list[Facts]:
    """In bins of about equally many entries."""
    if not words:
        return []
    edges = np.quantile(words, np.linspace(0, 1, _LENGTH_BINS + 1)[1:-1], method="lower")
    bins, rows = np.searchsorted(edges, words), []
    for members in (np.flatnonzero(bins == each).tolist() for each in np.unique(bins)):
        scores = {
            name: fmean(metric.score(add(run.counts[at] for at in members)) for run in arm)
            for name, arm in arms.items()
        }
        lengths = [words[at] for at in members]
        rows.append({"from": min(lengths), "to": max(lengths), "entries": len(members), **scores})
    return rows


def _changes(
    task: TargetTask,
    entries: Sequence[Entry],
    words: Sequence[int],
    treatment: Sequence[Scored],
    baseline: Sequence[Scored],
) -> Facts:
    """An entry is fixed or broken if most seeds say so. Those that all seeds agree on are shown first."""
    effects = np.array([_effects(task.metric, *pair) for pair in zip(treatment, baseline, strict=True)])

    def changed(effects: np.ndarray) -> Facts:  # [seeds, entries], positive in the direction wanted
        seeds = (effects > 1e-9).sum(axis=0)
        found = np.flatnonzero(2 * seeds > len(effects)).tolist()
        found.sort(key=lambda at: (-seeds[at], -effects[:, at].mean() / (words[at] + 10)))
        shown = []
        for at in found[:_EXAMPLES]:
            seed = int(effects[:, at].argmax())
            example = _show(task, entries[at], baseline[seed].predicted[at], treatment[seed].predicted[at])
            shown.append({**example, "seeds": int(seeds[at])})
        return {"count": len(found), "examples": shown}

    return {"entries": len(entries), "fixed": changed(effects), "broken": changed(-effects)}


def _effects(metric: Metric, treatment: Scored, baseline: Scored) -> list[float]:
    """What the baseline's score would gain from each of the treatment's predictions alone.

    An entry's own score would not do: F1 is 0 with or without a false alarm where there is nothing to find.
    """
    total = add(baseline.counts)
    before = metric.score(total)

    def effect(new: Counts, old: Counts) -> float:
        return metric.score(add([total, new, {key: -value for key, value in old.items()}])) - before

    return [
        0.0 if new == old else effect(new, old)
        for new, old in zip(treatment.counts, baseline.counts, strict=True)
    ]


def _show(task: TargetTask, entry: Entry, before: Any, after: Any) -> Facts:
    """Of the annotations, only those on which the two predictions differ."""
    gold, old, new = (task.show(entry.example, entry.number, each) for each in (entry.gold, before, after))
    differing = set(old) ^ set(new)
    sides = {
        "gold": [each for each in gold if each in differing] or [each for each in gold if each not in old],
        "baseline": [each for each in old if each in differing],
        "treatment": [each for each in new if each in differing],
    }
    return {
        "texts": [_cut(joined(text), _CHARACTERS) for text in entry.example.texts],
        **{
            name: [_cut(each, _CHARACTERS // 4) for each in side[:_ANNOTATIONS]]
            for name, side in sides.items()
        },
    }


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit] + "…"
