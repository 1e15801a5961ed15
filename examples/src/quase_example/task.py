"""Sentence classification, from lines of label and text."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from quase_harness import Example, hookimpl
from quase_harness.errors import FileError
from quase_harness.lines import read_rows
from quase_harness.metric import Counts, Metric, percent
from quase_harness.plugins import TargetTask

if TYPE_CHECKING:
    from quase_harness.models import TaskModel


class Accuracy(Metric):
    name = "accuracy"

    def count(self, gold: str, predicted: str) -> Counts:
        return {"items": 1, "correct": int(gold == predicted)}

    def score(self, counts: Counts) -> float:
        return percent(counts["correct"], counts["items"])


class Topic(TargetTask):
    name, metric = "topic", Accuracy()
    description = "The topic of a sentence"
    sample = {"train": Path(__file__).with_name("topics.tsv")}  # dev and test are cut from it

    def read(self, path: Path, /, *companions: Path) -> Iterator[Example]:
        for line, cells in read_rows(path):
            if len(cells) != 2 or not all(cells):
                raise FileError(path, line, "expected a label and a text")
            yield Example([cells[1]], target=cells[0])

    def labels(self, example: Example) -> list[str]:
        return [example.target]

    def build(self, model: str, width: int, labels: Sequence[str], settings: Any) -> TaskModel:
        from quase_example.models import MeanOfWords

        return MeanOfWords(width, labels)


@hookimpl
def register_tasks() -> list[TargetTask]:
    return [Topic()]
