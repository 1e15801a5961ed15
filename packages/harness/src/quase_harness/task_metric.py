"""Any task's metric as a Hugging Face `evaluate` module, whose configuration is the task's name."""

import json
from typing import Any

import datasets
import evaluate

from quase_harness.registry import installed


class TaskMetric(evaluate.Metric):  # type: ignore[misc]
    """Entries are those of `harness score`. They are kept as JSON, since Arrow has no mixed lists."""

    def _info(self) -> Any:
        task = installed().tasks[self.config_name]
        self._metric = task.metric
        return evaluate.MetricInfo(
            description=f"{task.metric.name} for {task.description}",
            citation="",
            features=datasets.Features(
                {name: datasets.Value("string") for name in ("predictions", "references")}
            ),
        )

    def add(self, *, prediction: Any = None, reference: Any = None) -> None:
        """Add one entry."""
        self.add_batch(predictions=[prediction], references=[reference])

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Add several entries."""
        super().add_batch(
            predictions=list(map(json.dumps, predictions)), references=list(map(json.dumps, references))
        )

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, Any]:
        return self._metric.report(
            self._metric.total(map(json.loads, references), map(json.loads, predictions))
        )
