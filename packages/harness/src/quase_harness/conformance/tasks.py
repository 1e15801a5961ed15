"""Checks of a task's models and metric, on random word vectors."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import torch

from quase_harness.conformance.checks import Check, require
from quase_harness.data import Example, length
from quase_harness.encoding import Encoding
from quase_harness.metric import add
from quase_harness.models import TaskModel
from quase_harness.plugins import TargetTask
from quase_harness.runtime import seed_everything

_EXAMPLES = 6
_WIDTH = 24


class Trial:
    def __init__(self, task: TargetTask, model: str, examples: Sequence[Example]) -> None:
        self._task, self._model = task, model
        # As JSON gives them back from the store: tuples have become lists.
        self._examples = [
            Example(*json.loads(json.dumps([each.texts, each.target, each.given])))
            for each in examples[:_EXAMPLES]
        ]
        self._network = self._build(0)
        self._vectors = [torch.randn(length(each.texts), _WIDTH) for each in self._examples]

    def learns(self) -> None:
        loss = self._network.train().loss(self._encoding(range(len(self._examples))), self._examples)
        require(loss.ndim == 0 and loss.isfinite(), f"the loss is {loss}, not one finite number")
        loss.backward()
        gradients = [each.grad for each in self._network.parameters() if each.grad is not None]
        require(any(each.any() for each in gradients), "no weight gets a gradient")
        require(all(each.isfinite().all() for each in gradients), "a gradient is not finite")

    def is_scored(self) -> None:
        task, predictions = self._task, self._predict(range(len(self._examples)))
        require(
            len(predictions) == len(self._examples),
            f"{len(self._examples)} examples got {len(predictions)} predictions",
        )
        counts = []
        for example, prediction in zip(self._examples, predictions, strict=True):
            entries = zip(task.entries(example.target), task.entries(prediction), strict=True)
            for number, (gold, predicted) in enumerate(entries):
                counts.append(task.metric.count(gold, predicted))
                task.show(example, number, predicted)
        once, twice = task.metric.score(add(counts)), task.metric.score(add(counts * 2))
        require(0 <= once <= 100, f"the score {once} is not in percent")
        require(
            abs(once - twice) < 1e-6, "counting every item twice changes the score, which a bootstrap does"
        )
        json.dumps(task.metric.report(add(counts)), allow_nan=False)

    def ignores_the_batch(self) -> None:
        rows = range(len(self._examples))
        require([self._predict([row])[0] for row in rows] == self._predict(rows), "the predictions differ")

    def survives(self) -> None:
        before, weights = self._predict(range(len(self._examples))), self._network.state_dict()
        self._network = self._build(1)
        self._network.load_state_dict(weights)
        require(self._predict(range(len(self._examples))) == before, "the predictions differ")

    def is_probed(self) -> None:
        vectors, labels = self._task.probe(self._encoding(range(len(self._examples))), self._examples)
        require(
            vectors.ndim == 2 and len(vectors) == len(labels) > 0,
            f"{len(labels)} labels came with vectors of the shape {list(vectors.shape)}",
        )
        require(vectors.isfinite().all(), "a vector is not finite")

    def _build(self, seed: int) -> TaskModel:
        seed_everything(seed)
        labels = sorted({label for each in self._examples for label in self._task.labels(each)})
        return self._task.build(self._model, _WIDTH, labels, self._task.settings(self._model, "frozen", True))

    def _encoding(self, rows: Sequence[int]) -> Encoding:
        return Encoding.of_words(
            torch.cat([self._vectors[row] for row in rows]), [self._examples[row].texts for row in rows]
        )

    def _predict(self, rows: Sequence[int]) -> list[Any]:
        blind = [replace(self._examples[row], target=None) for row in rows]
        with torch.no_grad():
            return list(json.loads(json.dumps(self._network.eval().predict(self._encoding(rows), blind))))


_CLAIMS: dict[str, Callable[[Trial], None]] = {
    "has a finite loss with a gradient": Trial.learns,
    "predicts, without the targets, what the metric can score": Trial.is_scored,
    "predicts the same whatever else is in the batch": Trial.ignores_the_batch,
    "predicts the same from its saved weights": Trial.survives,
}


def checks(task: TargetTask, examples: Callable[[], Sequence[Example]]) -> Iterator[Check]:
    def attempt(model: str, test: Callable[[Trial], None]) -> None:
        test(Trial(task, model, examples()))

    for model in task.models:
        for claim, test in _CLAIMS.items():
            yield f"its {model} model {claim}", partial(attempt, model, test)
    if task.has_probe:
        yield "its probe gives a vector for each label", partial(attempt, task.models[0], Trial.is_probed)
