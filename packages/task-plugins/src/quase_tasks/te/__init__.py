"""Textual entailment. An example is a premise and a hypothesis, and its target a label's name."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from quase_harness import hookimpl
from quase_harness.corpus import Corpus, DataFile
from quase_harness.data import Example, Skipped
from quase_harness.plugins import TargetTask
from quase_harness.settings import TaskSettings
from quase_tasks.samples import sample_files
from quase_tasks.te.metric import Accuracy
from quase_tasks.te.reader import read_pairs

if TYPE_CHECKING:
    from quase_harness.models import TaskModel

_SICK = "https://raw.githubusercontent.com/brmson/dataset-sts/e1d3375f5b3bc24f21aa4e46f96eb379e9fc1081/data/sts/sick2014/"
_SICK_FILES = {
    "train": ("SICK_train.txt", "266cf8047149bd1d68138dd30439f3122bff30069740ac6705bb6197d9f1b48e"),
    "dev": ("SICK_trial.txt", "5a88cfb62f8c6bd2a3cce0f2421ba2cb8c2be5ab4a800f6f01e2c64aafb7db56"),
    "test": ("SICK_test_annotated.txt", "2b8aa806658d6fc23c6824c83776c2d4fee7556000817b5ec0f982861413b7d0"),
}


class TE(TargetTask):
    name = "te"
    description = "Textual entailment"
    metric = Accuracy()
    corpora = {
        "sick": Corpus(
            {
                split: DataFile(f"sick/{name}", _SICK + name, sha)
                for split, (name, sha) in _SICK_FILES.items()
            },
            licence="CC BY-NC-SA 3.0",
            citation="Marelli et al. A SICK cure for the evaluation of compositional distributional semantic "
            "models. LREC 2014.",
        )
    }
    sample = sample_files("te", "tsv")
    models = ("strong",)
    tune = "finetune"

    def read(self, path: Path, /, *companions: Path) -> Iterable[Example | Skipped]:
        return read_pairs(path)

    def labels(self, example: Example) -> list[str]:
        return [example.target]

    def settings(self, model: str, tune: str, sample: bool) -> TaskSettings:
        if sample:
            return TaskSettings(epochs=3, batch_words=250, encoder_learning_rate=1e-4)
        if tune == "finetune":  # the paper's 4 epochs of about 32 pairs a batch
            return TaskSettings(steps=100, min_epochs=4, max_epochs=20, batch_words=640)
        return TaskSettings(batch_words=640)

    def build(self, model: str, width: int, labels: Sequence[str], settings: TaskSettings) -> TaskModel:
        from quase_tasks.te.strong import PooledClassifier

        return PooledClassifier(width, labels)


@hookimpl
def register_tasks() -> list[TargetTask]:
    return [TE()]
