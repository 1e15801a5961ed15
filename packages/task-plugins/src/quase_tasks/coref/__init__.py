"""Coreference resolution.

An example is a document, `given` the lengths of its sentences, and its target a list of clusters,
each a list of `[start, end]` counted through the document.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field, PositiveFloat, PositiveInt

from quase_harness.corpus import Corpus, DataFile
from quase_harness.data import Example
from quase_tasks.coref import formats
from quase_tasks.coref.corpora import CORPORA, litbank_documents
from quase_tasks.coref.metric import ConllF1
from quase_tasks.shared import raw_text
from quase_tasks.shared.task import ModelSettings, Read, Task, sample_files, words_of

if TYPE_CHECKING:
    from torch import Tensor

    from quase_harness.encoding import Encoding
    from quase_harness.models import TaskModel

_PROBED_ANTECEDENTS = 10


class CorefSettings(ModelSettings):
    input_dropout: float = Field(default=0.3, ge=0, lt=1)
    hidden: PositiveInt = 200
    """Of the LSTM, in each direction."""
    projection: PositiveInt = 256
    """The width of a span's vector."""
    scorer: PositiveInt = 150
    """Of the two hidden layers that score a mention or a link."""
    max_width: PositiveInt = 10
    """Of a mention, in words."""
    spans_per_word: PositiveFloat = 0.4
    antecedents: PositiveInt = 50


_STRONG = CorefSettings(batch_words=1, max_grad_norm=5, steps=1500, min_epochs=8)  # a document in each batch


class Coref(Task):
    name = "coref"
    description = "Coreference resolution"
    in_default_matrix = True
    metric, corpora, sample = ConllF1(), CORPORA, sample_files("coref", "gold_conll")
    in_folders = r"(\.|gold_)conllu?(\.gz)?$"
    min_dev_items, reads_documents = 5, True
    labelled, unlabelled = [formats.Clustered], [formats.Document]
    by_model = {
        "simple": _STRONG.changed({"hidden": 100, "projection": 128, "scorer": 75, "antecedents": 30}),
        "strong": _STRONG,
    }
    when_tuned = {"steps": 1000, "min_epochs": 4, "max_epochs": 20}
    on_sample = {
        "learning_rate": 3e-3,
        "hidden": 32,
        "projection": 64,
        "scorer": 64,
        "batch_words": 1,
        "max_width": 4,
    }

    def companions(self, path: Path, corpus: Corpus) -> Sequence[DataFile]:
        return litbank_documents(path) if path.suffix == ".ids" else ()

    def read_usual(self, path: Path, /, *companions: Path) -> Read:
        return (each for file in companions or [path] for each in formats.read_documents(file))

    def labels(self, example: Example) -> list[str]:
        return ["mention" if len(cluster) > 1 else "singleton" for cluster in example.target for _ in cluster]

    def show(self, example: Example, number: int, entry: Sequence[Any]) -> list[str]:
        return [" = ".join(words_of(example, *span) for span in sorted(cluster)) for cluster in entry]

    def build(self, model: str, width: int, labels: Sequence[str], settings: CorefSettings) -> TaskModel:
        from quase_tasks.coref.models import SpanRanker

        return SpanRanker(width, settings)

    def from_text(self, text: str, second: str | None) -> list[Example]:
        raw_text.one_text(second)
        sentences = list(raw_text.sentences(text))
        return [each for each in formats.document(sentences, None) if isinstance(each, Example)]

    def probe(self, encoding: Encoding, examples: Sequence[Example]) -> tuple[Tensor, list[str]]:
        """Whether each mention's last word goes with those of the mentions just before it."""
        from quase_tasks.shared.probes import of_pairs

        pairs, labels = [], []
        for number, example in enumerate(examples):
            mentions = sorted(
                (end - 1, at) for at, cluster in enumerate(example.target) for _, end in cluster
            )
            for at, (word, cluster) in enumerate(mentions):
                earlier = mentions[max(0, at - _PROBED_ANTECEDENTS) : at]
                pairs += [(number, word, other) for other, _ in earlier]
                labels += ["same" if cluster == other else "different" for _, other in earlier]
        return of_pairs(encoding.words(), pairs), labels

    def record(self, example: Example) -> dict[str, Any]:
        words = example.texts[0]
        sentences = [words[each.start : each.stop] for each in formats.sentences_of(example)]
        return {"sentences": sentences, "clusters": example.target}

    def write(self, example: Example, number: int) -> str:
        return formats.write_document(example, example.document or f"text-{number}")
