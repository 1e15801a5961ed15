"""Relation classification.

An example is a sentence, `given` the spans of two nominals, and its target a label.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import PositiveInt

from quase_harness.corpus import Corpus, DataFile
from quase_harness.data import Example
from quase_harness.lines import suffix_of
from quase_harness.records import is_structured
from quase_tasks.re import formats
from quase_tasks.re.metric import RelationF1
from quase_tasks.shared import raw_text
from quase_tasks.shared.corpora import GITHUB
from quase_tasks.shared.task import ModelSettings, Read, Task, read_layouts, sample_files, words_of

if TYPE_CHECKING:
    from torch import Tensor

    from quase_harness.encoding import Encoding
    from quase_harness.models import TaskModel

_ARCHIVE = (
    f"{GITHUB}sahitya0000/Relation-Classification/8eebbf2727013aaaa5ecd18b1f4732bd848e1e1c/"
    "corpus/SemEval2010_task8_all_data.zip"
)
_SHA256 = "3bfd3ed634d844c9f95d1e4a1bb042b1c6d498ed7b4182dcadecde9bb95a8e71"


def _member(folder: str, name: str) -> DataFile:
    return DataFile(
        f"semeval2010/{name}",
        _ARCHIVE,
        _SHA256,
        f"SemEval2010_task8_all_data/SemEval2010_task8_{folder}/{name}",
    )


class RESettings(ModelSettings):
    position: PositiveInt = 128
    """The width of the vector for a word's distance from a nominal."""
    hidden: PositiveInt = 128
    """The simple model's filters; the strong model's LSTM, in each direction."""


class RE(Task):
    name = "re"
    description = "Relation classification"
    in_default_matrix = True
    metric, sample = RelationF1(), sample_files("re", "txt")
    corpora = {
        "semeval2010": Corpus(
            {
                "train": _member("training", "TRAIN_FILE.TXT"),
                "test": _member("testing_keys", "TEST_FILE_FULL.TXT"),
            },
            licence="CC BY 3.0",
            citation="Hendrickx et al. SemEval-2010 Task 8: Multi-Way Classification of Semantic Relations "
            "between Pairs of Nominals. SemEval 2010.",
        )
    }
    labelled, unlabelled = [formats.Related, formats.RelatedText], [formats.Nominals, formats.MarkedText]
    by_model = {
        "simple": RESettings(batch_words=600, steps=1000, min_epochs=6),
        "strong": RESettings(hidden=384, dropout=0.3, batch_words=600, steps=1000, min_epochs=6),
    }
    on_sample = {"learning_rate": 3e-3, "position": 16, "hidden": 64}

    def read_usual(self, path: Path, /, *companions: Path) -> Read:
        return read_layouts(path, self.labelled) if _is_table(path) else formats.read_semeval(path)

    def read_inputs(self, path: Path) -> Read:
        return read_layouts(path, self.unlabelled) if is_structured(path) or _is_table(path) else ()

    def labels(self, example: Example) -> list[str]:
        return [example.target]

    def show(self, example: Example, number: int, entry: str) -> list[str]:
        first, second = (words_of(example, *span) for span in example.given)
        return [f"{entry}: e1 = {first}, e2 = {second}"]

    def build(self, model: str, width: int, labels: Sequence[str], settings: RESettings) -> TaskModel:
        from quase_tasks.re.models import AttentionBiLSTM, RelationCNN

        return (RelationCNN if model == "simple" else AttentionBiLSTM)(width, labels, settings)

    def from_text(self, text: str, second: str | None) -> list[Example]:
        raw_text.one_text(second)
        return [formats.marked(text)]

    def probe(self, encoding: Encoding, examples: Sequence[Example]) -> tuple[Tensor, list[str]]:
        from quase_tasks.shared.probes import of_spans

        nominals = of_spans(encoding.words(), [example.given for example in examples])
        return nominals.values.view(len(examples), -1), [example.target for example in examples]

    def record(self, example: Example) -> dict[str, Any]:
        e1, e2 = example.given
        return {"tokens": example.texts[0], "e1": e1, "e2": e2, "label": example.target}

    def write(self, example: Example, number: int) -> str:
        return formats.write_semeval(example, number)


def _is_table(path: Path) -> bool:
    return suffix_of(path) in (".csv", ".tsv") and not formats.is_semeval(path)
