"""QA-SRL parsing: each verb's answer spans, and a question for each.

An example is a sentence. `given` is `{"id": ..., "verbs": [[position, five forms], ...]}`; where there is
none, a model finds the verbs. A target has `{"position", "forms", "answers"}` for each verb, and an
answer is `[start, end, question]`.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field, PositiveInt

from qasrl_core import bank_record
from qasrl_core.reading import QASRLReader
from qasrl_core.slots import wh_of
from quase_harness.data import Example
from quase_tasks.qasrl.corpora import CORPORA
from quase_tasks.qasrl.formats import Verbs, read_sentences, sentence_of
from quase_tasks.qasrl.metric import ArgumentMatch
from quase_tasks.shared.task import ModelSettings, Read, Task, sample_files, words_of

if TYPE_CHECKING:
    from quase_harness.models import TaskModel


class ParserSettings(ModelSettings):
    projection: PositiveInt = 256
    hidden: PositiveInt = 128
    """Of the LSTM, in each direction."""
    threshold: float = Field(default=0.3, gt=0, lt=1)
    """A span is an answer if it and its near copies together are this likely."""


class QASRL(QASRLReader, Task):
    name = "qasrl"
    description = "QA-SRL parsing"
    metric, corpora, sample = ArgumentMatch(), CORPORA, sample_files("qasrl", "jsonl")
    models, tune = ("simple",), "finetune"
    corpora_overlap = labels_are_questions = True
    unlabelled = [Verbs]
    by_model = {"simple": ParserSettings(learning_rate=2e-3, encoder_learning_rate=1e-4, dropout=0.1)}
    when_tuned = {"steps": 1000, "min_epochs": 3, "max_epochs": 20, "batch_words": 400}
    on_sample = {"learning_rate": 5e-3, "projection": 64, "hidden": 64, "batch_words": 50}

    def read(self, path: Path, /, *companions: Path) -> Read:
        return self.read_usual(path, *companions)

    def read_usual(self, path: Path, /, *companions: Path) -> Read:
        return read_sentences(path, *companions)

    def labels(self, example: Example) -> list[str]:
        return [wh_of(question) for verb in example.target for _, _, question in verb["answers"]]

    def entries(self, target: Sequence[Any]) -> Sequence[Any]:
        return [verb["answers"] for verb in target]

    def show(self, example: Example, number: int, entry: Sequence[Any]) -> list[str]:
        return [f"{question} {words_of(example, start, end)}" for start, end, question in entry]

    def build(self, model: str, width: int, labels: Sequence[str], settings: ParserSettings) -> TaskModel:
        from quase_tasks.qasrl.models import QASRLParser

        return QASRLParser(width, settings)

    def record(self, example: Example) -> dict[str, Any]:
        return bank_record(sentence_of(example))
