"""QA-RE (Levy et al. 2017): relations put as questions."""

from pathlib import Path

from qasrl_core.contexts import ContextBuilder, Read
from qasrl_core.layouts.answers import WrittenAnswers
from qasrl_core.layouts.general import Forms
from qasrl_core.sources.base import RecordSource, sample_files
from quase_harness.corpus import Corpus, DataFile
from quase_harness.lines import read_rows
from quase_harness.records import Form, Trimmed, is_structured, read_each

_COLUMNS = ("relation", "question", "subject", "context")


class RelationRow(Form):
    relation: Trimmed
    question: Trimmed
    subject: Trimmed
    context: Trimmed
    answers: WrittenAnswers

    def read(self) -> Read:
        context = ContextBuilder(self.context, document=self.relation)  # the publisher splits by relation
        context.ask(self.question.replace("XXX", self.subject), [each.answer() for each in self.answers])
        return iter(context)


class QARE(RecordSource):
    name = "qa-re"
    description = "Wikidata relations put as questions about Wikipedia sentences"
    in_default_matrix = True
    mrqa_subset = "RelationExtraction"
    corpus = Corpus(
        files={
            "train": DataFile(
                "qa-re/train.0",
                "http://nlp.cs.washington.edu/zeroshot/relation_splits.tar.bz2",
                "e33d0e367b6e837370da17a2d09d217e0a92f8d180f7abb3fd543a2d1726b2b4",
                "relation_splits/train.0",
            )
        },
        licence="None stated; the sentences are Wikipedia's, CC BY-SA",
        citation="Levy, Seo, Choi and Zettlemoyer. Zero-Shot Relation Extraction via Reading Comprehension. "
        "CoNLL 2017.",
    )
    sample = sample_files(name, train="train.tsv")

    def forms(self, *companions: Path) -> Forms:
        return {RelationRow: RelationRow.read}

    def read(self, path: Path, /, *companions: Path) -> Read:
        if is_structured(path):
            return super().read(path)
        rows = ((line, cells) for line, cells in read_rows(path) if cells[0].casefold() != _COLUMNS[0])
        return read_each(path, rows, _row)


def _row(cells: list[str]) -> Read:
    if len(cells) < len(_COLUMNS):
        raise ValueError(f"expected {', '.join(_COLUMNS)} and any answers, separated by tabs")
    answers = list(filter(None, cells[len(_COLUMNS) :]))
    return RelationRow.model_validate({**dict(zip(_COLUMNS, cells, strict=False)), "answers": answers}).read()
