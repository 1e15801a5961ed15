"""Named entity recognition. An example is a sentence, and its target a BIO tag for each word."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from quase_harness import hookimpl
from quase_harness.corpus import Corpus, DataFile
from quase_harness.data import Example
from quase_harness.plugins import TargetTask
from quase_tasks.ner.metric import EntityF1
from quase_tasks.ner.reader import read_columns
from quase_tasks.ner.tags import to_spans
from quase_tasks.samples import sample_files
from quase_tasks.tagger import TaggerSettings, tagger_settings

if TYPE_CHECKING:
    from quase_harness.models import TaskModel

_WNUT17 = (
    "https://raw.githubusercontent.com/leondz/emerging_entities_17/e52a2d2a71ac1a051ca2d532eef28653c5c02603/"
)
_WNUT17_FILES = {
    "train": ("wnut17train.conll", "731820e13f71af324c6b55a1575ec2ce59fbaa2a0806f8f0400b98d56cd6a7a5"),
    "dev": ("emerging.dev.conll", "e053b752b8155113ca66e7db08af5f2f5f43ab993694e4774f1ec5bad42312d8"),
    "test": ("emerging.test.annotated", "2aa79b764e56ec9264a1b30fdd9b70195bd00ff400b62edd8f399d5f13c178f0"),
}


class NER(TargetTask):
    name = "ner"
    description = "Named entity recognition"
    metric = EntityF1()
    corpora = {
        "wnut17": Corpus(
            {
                split: DataFile(f"wnut17/{name}", _WNUT17 + name, sha)
                for split, (name, sha) in _WNUT17_FILES.items()
            },
            licence="CC BY 4.0",
            citation="Derczynski, Nichols, van Erp and Limsopatham. Results of the WNUT2017 Shared Task on "
            "Novel and Emerging Entity Recognition. W-NUT 2017.",
        )
    }
    sample = sample_files("ner", "conll")

    def read(self, path: Path, /, *companions: Path) -> Iterable[Example]:
        return read_columns(path)

    def labels(self, example: Example) -> list[str]:
        return [label for _, _, label in to_spans(example.target)]

    def settings(self, model: str, tune: str, sample: bool) -> TaggerSettings:
        return tagger_settings(tune, sample)

    def build(self, model: str, width: int, labels: Sequence[str], settings: TaggerSettings) -> TaskModel:
        from quase_tasks.ner.simple import SimpleNER

        return SimpleNER(width, labels, settings)


@hookimpl
def register_tasks() -> list[TargetTask]:
    return [NER()]
