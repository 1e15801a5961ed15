"""Semantic dependency parsing.

An example is a sentence, and its target a list of `[head, dependent, label]`.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import PositiveFloat

from quase_harness.data import Example
from quase_tasks.sdp.corpora import CORPORA
from quase_tasks.sdp.formats import Graph, read_graphs, write_conllu
from quase_tasks.sdp.metric import EdgeF1
from quase_tasks.shared.layouts import Tokens
from quase_tasks.shared.task import BiaffineSettings, Read, Task, sample_files

if TYPE_CHECKING:
    from torch import Tensor

    from quase_harness.encoding import Encoding
    from quase_harness.models import TaskModel


class SDPSettings(BiaffineSettings):
    label_weight: PositiveFloat = 0.1
    """Of the mean loss on gold edges' labels, beside the mean loss on all pairs of words."""


class SDP(Task):
    name = "sdp"
    description = "Semantic dependency parsing"
    in_default_matrix = True
    metric, corpora, sample = EdgeF1(), CORPORA, sample_files("sdp", "conllu")
    in_folders = r"\.(conllu|sdp)(\.gz)?$"
    labelled, unlabelled = [Graph], [Tokens]
    by_model = {
        "simple": SDPSettings(learning_rate=3e-3, batch_words=300, steps=1000, max_grad_norm=5),
        "strong": SDPSettings(
            layers=3,
            hidden=600,
            projection=600,
            label_weight=0.025,
            dropout=0.25,
            batch_words=400,
            steps=600,
            max_grad_norm=5,
        ),
    }
    on_sample = {
        "learning_rate": 5e-3,
        "hidden": 64,
        "projection": 64,
        "label_weight": 0.1,
        "batch_words": 100,
    }

    def read_usual(self, path: Path, /, *companions: Path) -> Read:
        return read_graphs(path)

    def labels(self, example: Example) -> list[str]:
        return [label for _, _, label in example.target]

    def show(self, example: Example, number: int, entry: Sequence[Any]) -> list[str]:
        words = [*example.texts[0], "ROOT"]  # whose position is -1
        return [f"{label}: {words[head]} → {words[dependent]}" for head, dependent, label in entry]

    def build(self, model: str, width: int, labels: Sequence[str], settings: SDPSettings) -> TaskModel:
        from quase_tasks.sdp.models import BiaffineParser

        return BiaffineParser(width, labels, settings)

    def probe(self, encoding: Encoding, examples: Sequence[Example]) -> tuple[Tensor, list[str]]:
        """Each edge's label, and as many pairs of near words that have no edge."""
        from quase_tasks.shared.probes import NONE, of_pairs

        labels: dict[tuple[int, int, int], str] = {}
        for number, example in enumerate(examples):
            words = len(example.texts[0])
            near = {(number, word, (word + (-2, 1, -1, 2)[word % 4]) % words): NONE for word in range(words)}
            labels |= near | {
                (number, word, head): label for head, word, label in example.target if head >= 0
            }
        return of_pairs(encoding.words(), list(labels)), list(labels.values())

    def record(self, example: Example) -> dict[str, Any]:
        return {"tokens": example.texts[0], "edges": example.target}

    def write(self, example: Example, number: int) -> str:
        return write_conllu(example.texts[0], example.target, number)
