"""A dry run: the steps, which of them are stored, and roughly what the others will take."""

import math
from collections import Counter
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from quase_harness.grid.running import AnyCell, Matrix
from quase_harness.jobs import FORMAT, Facts
from quase_harness.runtime import Runtime
from quase_harness.steps import reading
from quase_harness.store import Step, Store, with_upstream
from quase_harness.timing.arithmetic import matmul_rate

_PIECES_PER_WORD = 1.35
_SHARE_OF_PEAK = {"cpu": 0.6, "cuda": 0.15}
_HEAD_SLOWDOWN = 2.5  # a task model's small matrices and recurrences run below the backbone's rate
_REFIT_SHARE = 0.6  # of a whole epoch, since the backbone is frozen
_PREDICTION_BYTES = 30  # for a word
_OVERHEAD_SECONDS = 0.2


Work = tuple[float, float]
"""Floating-point operations, and bytes to store."""


class Size(NamedTuple):
    width: int
    layers: int
    vocabulary: int

    @property
    def flops(self) -> float:
        """Of one word's forward pass."""
        return 24 * self.layers * self.width**2 * _PIECES_PER_WORD

    @property
    def bytes(self) -> int:
        return 4 * self.width * (12 * self.layers * self.width + self.vocabulary)


def dry_run(matrix: Matrix, store: Store) -> Facts:
    estimates = Estimates(store)
    steps: list[Facts] = []
    for step in with_upstream(goal for cell in matrix.planned for goal in cell.goals):
        stored = store.find(step)
        seconds, size = (stored.seconds, stored.bytes) if stored else estimates.of(step)
        steps.append(
            {
                "kind": step.kind,
                "label": step.label,
                "cached": bool(stored),
                "seconds": round(seconds, 1),
                "bytes": int(size),
            }
        )
    to_do = [step for step in steps if not step["cached"]]
    totals = {key: sum(step[key] for step in to_do) for key in ("seconds", "bytes")}

    def describe(cell: AnyCell) -> Facts:
        heading = {
            name: getattr(cell.request, name, None) for name in ("source", "encoder", "task", "train_size")
        }
        if cell in matrix.failures:
            return {**heading, "status": "cannot run", "error": str(matrix.failures[cell])}
        goals = cell.goals
        cached = all(goal in store.built for goal in goals)
        return {**heading, "status": "not applicable" if not goals else "cached" if cached else "to do"}

    cells = list(map(describe, matrix.cells))
    return {
        "format": FORMAT,
        "dry_run": True,
        "cells": cells,
        "counts": dict(Counter(cell["status"] for cell in cells)),
        "steps": steps,
        "estimate": {"steps": len(to_do), **totals},
    }


class Estimates:
    """From the arithmetic that a step takes and the device's measured rate of matrix products."""

    def __init__(self, store: Store) -> None:
        self._store, self._size, self._rate = store, cache(_size), cache(_rate)
        self._words_per_item = cache(self._mean_words)
        self._heads: dict[tuple[int, int], int] = {}
        self._by_kind = {
            "encoder": self._encoder,
            "score-answers": self._answers,
            "features": self._features,
            "fit": self._fit,
            "predict": self._predict,
        }

    def of(self, step: Step) -> tuple[float, float]:
        """Seconds and bytes."""
        flops, size = self._by_kind[step.kind](step) if step.kind in self._by_kind else (0, 0)
        return _OVERHEAD_SECONDS + (flops and flops / self._rate(step.arguments["runtime"])), size

    def _encoder(self, step: Step) -> Work:
        settings, pairs = step.arguments["settings"], step.arguments.get("pairs")
        epochs = getattr(settings, "epochs", 1) + _REFIT_SHARE * getattr(settings, "refit_epochs", 0)
        return 3 * epochs * self._asking(step, pairs) if pairs else 0, self._size(step).bytes

    def _answers(self, step: Step) -> Work:
        return self._asking(step.arguments["encoder"], step.arguments["dev"]), 0

    def _asking(self, encoder: Step, pairs: Step) -> float:
        facts, about = self._store.build(pairs).facts, encoder.arguments
        words = facts["pairs"] * about["plugin"].words_per_pair(facts["context_words"], about["settings"])
        return float(words * self._size(encoder).flops)

    def _features(self, step: Step) -> Work:
        about, size = step.arguments, self._size(step.arguments["encoder"])
        facts = self._store.build(about["texts"]).facts
        words = facts["words"] * (about["draw"][0] / facts["items"] if about["draw"] else 1)
        layers = size.layers + 1 if about["layers"] == "learned" else 1
        stored = words * _PIECES_PER_WORD * layers * size.width * about["runtime"].dtype.itemsize
        return words * size.flops, stored if stored <= about["disk_cap_gb"] * 1e9 else 0

    def _fit(self, step: Step) -> Work:
        about = step.arguments
        train, dev = self._words(about["train"]), self._words(about["dev"])
        epochs = about["settings"].epochs_for(math.ceil((train + 1) / about["settings"].batch_words))
        tuned = about["encoders"] if about["tune"] == "finetune" else ()
        stored = 4 * self._head(step) + sum(self._size(each).bytes for each in tuned)
        return epochs * (3 * train + dev) * self._per_word(step), stored

    def _predict(self, step: Step) -> Work:
        words = self._words(step.arguments["test"])
        return words * self._per_word(step.arguments["model"]), _PREDICTION_BYTES * words

    def _per_word(self, fit: Step) -> float:
        about = fit.arguments
        tuned = about["encoders"] if about["tune"] == "finetune" else ()
        return 2 * _HEAD_SLOWDOWN * self._head(fit) + sum(self._size(each).flops for each in tuned)

    def _head(self, fit: Step) -> int:
        """The number of weights in the task model."""
        about = fit.arguments
        width = sum(self._size(each).width for each in about["encoders"])
        if (key := (id(about["settings"]), width)) not in self._heads:
            labels = self._store.build(with_upstream([about["train"]["table"]])[0]).facts["labels"]
            self._heads[key] = 0
            with suppress(Exception):  # the run will report it, as the failure of these cells alone
                head = about["task"].build(about["model"], width, sorted(labels), about["settings"])
                self._heads[key] = sum(each.numel() for each in head.parameters())
        return self._heads[key]

    def _words(self, subset: Facts) -> float:
        return float(subset["size"] * self._words_per_item(subset["table"]))

    def _mean_words(self, table: Step) -> float:
        facts = self._store.build(Step(reading.texts, "Listing texts", table=table)).facts
        return float(facts["words"] / facts["items"])


def _size(encoder: Step) -> Size:
    """What the backbone's configuration does not say is taken to be as in BERT-base."""
    config = encoder.arguments["backbone"].config()
    return Size(
        config.get("hidden_size") or config.get("dim", 768),
        config.get("num_hidden_layers") or config.get("n_layers", 12),
        config.get("vocab_size", 30_000),
    )


def _rate(runtime: Runtime) -> float:
    return _SHARE_OF_PEAK[runtime.kind] * matmul_rate(runtime)
