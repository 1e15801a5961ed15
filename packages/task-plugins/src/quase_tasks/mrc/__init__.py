"""Reading comprehension, on the files of any installed QA source.

An example is a question and its context. Its target lists answers such as
`{"text": "Mia", "answer_start": 2}`, and a prediction is one of those. No text means no answer.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import PositiveInt

from quase_harness.answers import AnswerF1
from quase_harness.corpus import Corpus, DataFile
from quase_harness.data import Context, Example
from quase_harness.fingerprint import class_digest
from quase_harness.metric import Counts
from quase_harness.plugins import QASource
from quase_harness.records import Query, read_records
from quase_harness.registry import installed
from quase_tasks.shared.task import ModelSettings, Read, Task, sample_files

if TYPE_CHECKING:
    from torch import Tensor

    from quase_harness.encoding import Encoding
    from quase_harness.models import TaskModel

UNANSWERABLE = "unanswerable"
_DEFAULT = "squad"


class MRCSettings(ModelSettings):
    hidden: PositiveInt = 100
    """Of BiDAF's LSTMs, in each direction."""
    max_answer_length: PositiveInt = 30
    """Of a predicted answer, in pieces."""


class SquadF1(AnswerF1):
    def details(self, counts: Counts) -> dict[str, Any]:
        rules = "SQuAD 2.0" if counts["NoAns_total"] else "SQuAD 1.1"
        return {**super().details(counts), "rules": rules, "squad_2": self.version_2(counts)}


class MRC(Task):
    name = "mrc"
    description = "Reading comprehension"
    in_default_matrix = True
    metric, sample = SquadF1(), sample_files("mrc", "json")
    models, tune = ("strong", "simple"), "finetune"
    reads_documents = True
    by_model = {
        "simple": MRCSettings(
            learning_rate=2e-3, batch_words=3000, steps=1000, min_epochs=6, max_grad_norm=5
        ),
        "strong": MRCSettings(batch_words=2000, dropout=0.1),
    }
    when_tuned = {"steps": 100, "min_epochs": 4, "max_epochs": 20, "batch_words": 2000}  # 16 of SQuAD's pairs
    on_sample = {"batch_words": 300, "encoder_learning_rate": 2e-4, "hidden": 32}

    def __init__(self, source: str = _DEFAULT) -> None:
        self._source_name = source

    @property
    def _source(self) -> QASource:
        return installed().sources[self._source_name]

    @property
    def corpora(self) -> dict[str, Corpus]:  # type: ignore[override]
        """A source's dev set serves as the test set."""
        sources = sorted(installed().sources, key=lambda source: source.name != _DEFAULT)
        splits = {"train": "train", "dev": "test"}
        return {
            each.name: replace(
                each.corpus,
                files={splits[name]: file for name, file in each.corpus.files.items() if name in splits},
            )
            for each in sources
        }

    def for_corpus(self, name: str) -> MRC:
        reader = MRC(name)
        source = reader._source
        reader.version = f"{self.version} {name} {source.version} {class_digest(type(source))}"
        return reader

    def companions(self, path: Path, corpus: Corpus) -> Sequence[DataFile]:
        return self._source.companions(path, corpus)

    def read(self, path: Path, /, *companions: Path) -> Read:
        return self.read_usual(path, *companions)

    def read_usual(self, path: Path, /, *companions: Path) -> Read:
        for record in self._source.read(path, *companions):
            if not isinstance(record, Context):
                yield record
                continue
            document = record.document or record.text[:200]  # a context's questions stay in one split
            for question in record.questions:
                answers = [{"text": record.text[a:b], "answer_start": a} for a, b in question.answers]
                yield Example([question.text, record.text], answers, document=document, split=record.split)

    def read_inputs(self, path: Path) -> Read:
        return read_records(path, {Query: lambda query: [Example([query.question, query.context])]})

    def labels(self, example: Example) -> list[str]:
        return ["answerable" if example.target else UNANSWERABLE]

    def entries(self, target: Any) -> Sequence[Any]:
        return [target["text"] if isinstance(target, dict) else [answer["text"] for answer in target]]

    def build(self, model: str, width: int, labels: Sequence[str], settings: MRCSettings) -> TaskModel:
        from quase_tasks.mrc.models import BiDAF, SpanReader

        return (BiDAF if model == "simple" else SpanReader)(width, settings, abstains=UNANSWERABLE in labels)

    def from_text(self, text: str, second: str | None) -> list[Example]:
        if second is None:
            raise ValueError("reading comprehension needs --question, or a table of contexts and questions")
        return [Example([second, text])]

    def probe(self, encoding: Encoding, examples: Sequence[Example]) -> tuple[Tensor, list[str]]:
        """Whether each piece of the context lies in the answer."""
        contexts, labels = encoding.pieces(1), []
        starts = encoding.offsets[encoding.segment == 1, 0].tolist()
        for example, first, count in zip(examples, contexts.starts, contexts.lengths, strict=True):
            spans = [
                range(each["answer_start"], each["answer_start"] + len(each["text"]))
                for each in example.target
            ]
            labels += [str(any(at in span for span in spans)) for at in starts[first : first + count]]
        return contexts.values, labels

    def record(self, example: Example) -> dict[str, Any]:
        question, context = example.texts
        answer = example.target
        return {
            "context": context,
            "question": question,
            "answer": answer["text"],
            "answer_start": answer["answer_start"],
        }
