"""The edge probe of QuASE's Appendix C.1: which AMR relation holds between two given spans?

An example is a sentence, `given` a pair of spans for each edge, and its target each edge's label.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import PositiveInt

from quase_harness.data import Example
from quase_tasks.amr_probe.corpora import CORPORA
from quase_tasks.amr_probe.formats import Edges, Pairs, read_penman
from quase_tasks.shared import raw_text
from quase_tasks.shared.accuracy import Accuracy
from quase_tasks.shared.task import ModelSettings, Read, Task, sample_files, words_of

if TYPE_CHECKING:
    from torch import Tensor

    from quase_harness.encoding import Encoding
    from quase_harness.models import TaskModel


class ProbeSettings(ModelSettings):
    projection: PositiveInt = 256
    """Of each span."""
    hidden: PositiveInt = 4096


class AMRProbe(Task):
    name = "amr-probe"
    description = "Probes an encoder for the relations of Abstract Meaning Representation"
    metric, corpora, sample = Accuracy(), CORPORA, sample_files("amr_probe", "txt")
    models = ("simple",)
    labelled, unlabelled = [Edges], [Pairs]
    by_model = {"simple": ProbeSettings(learning_rate=5e-4, batch_words=300, steps=500)}
    on_sample = {"learning_rate": 2e-3, "projection": 32, "hidden": 128}

    def read_usual(self, path: Path, /, *companions: Path) -> Read:
        return read_penman(path)

    def labels(self, example: Example) -> list[str]:
        return list(example.target)

    def entries(self, target: Sequence[str]) -> Sequence[str]:
        return target

    def show(self, example: Example, number: int, entry: str) -> list[str]:
        source, target = (words_of(example, *span) for span in example.given[number])
        return [f"{entry}: {source} → {target}"]

    def build(self, model: str, width: int, labels: Sequence[str], settings: ProbeSettings) -> TaskModel:
        from quase_tasks.amr_probe.models import EdgeProbe

        return EdgeProbe(width, labels, settings)

    def from_text(self, text: str, second: str | None) -> list[Example]:
        raw_text.one_text(second)
        words, spans = raw_text.marked_pair(text)
        return [Example([words], given=[spans])]

    def probe(self, encoding: Encoding, examples: Sequence[Example]) -> tuple[Tensor, list[str]]:
        from quase_tasks.shared.probes import of_spans

        ends = of_spans(
            encoding.words(), [[span for edge in each.given for span in edge] for each in examples]
        )
        return ends.values.view(-1, 2 * ends.values.shape[1]), [
            label for each in examples for label in each.target
        ]

    def record(self, example: Example) -> dict[str, Any]:
        edges = zip(example.given, example.target, strict=True)
        return {
            "tokens": example.texts[0],
            "edges": [{"source": a, "target": b, "label": label} for (a, b), label in edges],
        }
