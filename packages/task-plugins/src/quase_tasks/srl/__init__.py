"""Span-based semantic role labelling.

An example is a sentence. `given` lists its predicates' positions, and the target has a list of
`[start, end, label]` for each of them. Where none are given, a model finds the predicates itself.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import PositiveInt

from quase_harness.data import Example
from quase_tasks.shared.task import ModelSettings, Read, Task, sample_files, words_of
from quase_tasks.srl.corpora import CORPORA
from quase_tasks.srl.formats import Frames, Predicates, predicates_of, read_columns, write_columns
from quase_tasks.srl.metric import ArgumentF1, arguments

if TYPE_CHECKING:
    from torch import Tensor

    from quase_harness.encoding import Encoding
    from quase_harness.models import TaskModel


class SRLSettings(ModelSettings):
    projection: PositiveInt = 256
    """The width that word vectors are projected to, which is also that of the strong model's layers."""
    hidden: PositiveInt = 128
    """Of the simple model's LSTM, in each direction."""
    layers: PositiveInt = 8
    """Of the strong model."""


class SRL(Task):
    name = "srl"
    description = "Semantic role labelling"
    in_default_matrix = True
    metric, corpora, sample = ArgumentF1(), CORPORA, sample_files("srl", "gold_conll")
    in_folders = r"gold_conll(\.gz)?$"
    labelled, unlabelled = [Frames], [Predicates]
    by_model = {
        "simple": SRLSettings(learning_rate=3e-3),
        "strong": SRLSettings(projection=300, learning_rate=2e-3, steps=1200),
    }
    on_sample = {"learning_rate": 5e-3, "projection": 64, "hidden": 64, "layers": 4}

    def read_usual(self, path: Path, /, *companions: Path) -> Read:
        return read_columns(path)

    def labels(self, example: Example) -> list[str]:
        return [label for spans in example.target for _, _, label in arguments(spans)]

    def entries(self, target: Sequence[Any]) -> Sequence[Any]:
        return target

    def show(self, example: Example, number: int, entry: Sequence[Any]) -> list[str]:
        verb = example.texts[0][predicates_of(example)[number]]
        return [
            f"{label} of {verb}: {words_of(example, start, end)}" for start, end, label in arguments(entry)
        ]

    def build(self, model: str, width: int, labels: Sequence[str], settings: SRLSettings) -> TaskModel:
        from quase_tasks.srl.models import FrameTagger

        return FrameTagger(width, labels, settings, strong=model == "strong")

    def probe(self, encoding: Encoding, examples: Sequence[Example]) -> tuple[Tensor, list[str]]:
        """Each word's role for each predicate."""
        from quase_tasks.shared.probes import of_pairs, roles

        pairs, labels = [], []
        for number, example in enumerate(examples):
            words = len(example.texts[0])
            for predicate, spans in zip(example.given, example.target, strict=True):
                pairs += [(number, word, predicate) for word in range(words)]
                labels += roles(words, arguments(spans))
        return of_pairs(encoding.words(), pairs), labels

    def record(self, example: Example) -> dict[str, Any]:
        frames = zip(predicates_of(example), map(arguments, example.target), strict=True)
        return {
            "tokens": example.texts[0],
            "frames": [{"predicate": at, "arguments": spans} for at, spans in frames],
        }

    def write(self, example: Example, number: int) -> str:
        return write_columns(example, example.document or "text")
