"""Named entity recognition. An example is a sentence, and its target a BIO tag for each word."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import PositiveInt

from quase_harness.data import Example
from quase_tasks.ner.corpora import CORPORA
from quase_tasks.ner.formats import Tagged, read_columns, write_columns
from quase_tasks.ner.metric import EntityF1
from quase_tasks.ner.tags import to_spans
from quase_tasks.shared.layouts import Tokens
from quase_tasks.shared.task import ModelSettings, Read, Task, sample_files, words_of

if TYPE_CHECKING:
    from torch import Tensor

    from quase_harness.encoding import Encoding
    from quase_harness.models import TaskModel


class NERSettings(ModelSettings):
    projection: PositiveInt = 256
    """The width that the simple model projects word vectors to."""
    hidden: PositiveInt = 128
    """Of the LSTM, in each direction."""


class NER(Task):
    name = "ner"
    description = "Named entity recognition"
    in_default_matrix = True
    metric, corpora, sample = EntityF1(), CORPORA, sample_files("ner", "conll")
    labelled, unlabelled = [Tagged], [Tokens]
    by_model = {
        "simple": NERSettings(learning_rate=3e-3),
        "strong": NERSettings(hidden=200, dropout=0.5, max_grad_norm=5, batch_words=400, steps=1500),
    }
    on_sample = {"learning_rate": 5e-3, "projection": 64, "hidden": 64, "dropout": 0.2}

    def read_usual(self, path: Path, /, *companions: Path) -> Read:
        return read_columns(path)

    def labels(self, example: Example) -> list[str]:
        return [label for _, _, label in to_spans(example.target)]

    def show(self, example: Example, number: int, entry: Sequence[Any]) -> list[str]:
        return [f"{label}: {words_of(example, start, end)}" for start, end, label in to_spans(entry)]

    def build(self, model: str, width: int, labels: Sequence[str], settings: NERSettings) -> TaskModel:
        from quase_tasks.ner.models import SimpleNER, StrongNER

        return (SimpleNER if model == "simple" else StrongNER)(width, labels, settings)

    def probe(self, encoding: Encoding, examples: Sequence[Example]) -> tuple[Tensor, list[str]]:
        return encoding.words().values, [tag for example in examples for tag in example.target]

    def record(self, example: Example) -> dict[str, Any]:
        return {"tokens": example.texts[0], "tags": example.target}

    def write(self, example: Example, number: int) -> str:
        return write_columns(example)
