"""Span-based semantic role labelling, with the predicates given.

An example is a sentence. `given` lists its predicates' positions, and the target has a list of
`[start, end, label]` for each of them.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from quase_harness import hookimpl
from quase_harness.corpus import Corpus, DataFile
from quase_harness.data import Example
from quase_harness.plugins import TargetTask
from quase_tasks.samples import sample_files
from quase_tasks.srl.metric import ArgumentF1, arguments
from quase_tasks.srl.reader import read_conll2012
from quase_tasks.tagger import TaggerSettings, tagger_settings

if TYPE_CHECKING:
    from quase_harness.models import TaskModel


class SRL(TargetTask):
    name = "srl"
    description = "Semantic role labelling"
    metric = ArgumentF1()
    corpora = {
        "propbank-ewt": Corpus(
            {split: DataFile(f"propbank-ewt/{split}.gold_conll.gz") for split in ("train", "dev", "test")},
            licence="CC BY-SA 4.0",
            citation="PropBank 3.1 on the English Web Treebank, with the words of UD English-EWT 2.2.",
            how_to_get="PropBank publishes its roles without the words; docs/data.md says how to join them.",
        )
    }
    sample = sample_files("srl", "gold_conll")

    def read(self, path: Path, /, *companions: Path) -> Iterable[Example]:
        return read_conll2012(path)

    def labels(self, example: Example) -> list[str]:
        return [label for spans in example.target for _, _, label in arguments(spans)]

    def entries(self, target: Sequence[Any]) -> Sequence[Any]:
        return target

    def settings(self, model: str, tune: str, sample: bool) -> TaggerSettings:
        return tagger_settings(tune, sample)

    def build(self, model: str, width: int, labels: Sequence[str], settings: TaggerSettings) -> TaskModel:
        from quase_tasks.srl.simple import SimpleSRL

        return SimpleSRL(width, labels, settings)


@hookimpl
def register_tasks() -> list[TargetTask]:
    return [SRL()]
