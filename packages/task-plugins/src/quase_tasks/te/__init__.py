"""Textual entailment. An example is a premise and a hypothesis, and its target a label's name."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import PositiveInt

from quase_harness.data import Example
from quase_tasks.shared.accuracy import Accuracy
from quase_tasks.shared.task import ModelSettings, Read, Task, read_layouts, sample_files
from quase_tasks.te.corpora import CORPORA
from quase_tasks.te.formats import Judged, Pair

if TYPE_CHECKING:
    from torch import Tensor

    from quase_harness.encoding import Encoding
    from quase_harness.models import TaskModel


class TESettings(ModelSettings):
    hidden: PositiveInt = 256
    """Of the simple model's LSTM, in each direction."""


class TE(Task):
    name = "te"
    description = "Textual entailment"
    in_default_matrix = True
    metric, corpora, sample = Accuracy(), CORPORA, sample_files("te", "tsv")
    models, tune = ("strong", "simple"), "finetune"
    labelled, unlabelled = [Judged], [Pair]
    by_model = {"simple": TESettings(batch_words=640), "strong": TESettings(batch_words=640, dropout=0.1)}
    when_tuned = {"steps": 100, "min_epochs": 4, "max_epochs": 20}  # the paper's 4 epochs
    on_sample = {"batch_words": 250, "encoder_learning_rate": 1e-4, "hidden": 64}

    def read_usual(self, path: Path, /, *companions: Path) -> Read:
        return read_layouts(path, self.labelled)

    def read_inputs(self, path: Path) -> Read:
        return read_layouts(path, self.unlabelled)

    def labels(self, example: Example) -> list[str]:
        return [example.target]

    def build(self, model: str, width: int, labels: Sequence[str], settings: TESettings) -> TaskModel:
        from quase_tasks.te.models import PairBiLSTM, PooledClassifier

        return (PairBiLSTM if model == "simple" else PooledClassifier)(width, labels, settings)

    def from_text(self, text: str, second: str | None) -> list[Example]:
        if second is None:
            raise ValueError(
                "entailment needs a second text: add --hypothesis, or give a table with a header"
            )
        return [Example([text, second])]

    def probe(self, encoding: Encoding, examples: Sequence[Example]) -> tuple[Tensor, list[str]]:
        return encoding.pieces().mean(), [example.target for example in examples]

    def record(self, example: Example) -> dict[str, Any]:
        return {"premise": example.texts[0], "hypothesis": example.texts[1], "label": example.target}
