"""Any of QA-SRL's formats as annotated sentences."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from pathlib import Path

from qasrl_core.annotation import Predicate, Sentence
from qasrl_core.layouts.qasrl import BankSentence, CrowdRow, NounRow, SlotRow, joined_with
from qasrl_core.layouts.qasrl_2015 import Blocks
from qasrl_core.locating import Locator
from qasrl_core.sources.qasrl_gs import GoldStandard
from qasrl_core.treebank import unescape, unescape_text
from quase_harness.corpus import Corpus, DataFile
from quase_harness.data import joined, word_spans
from quase_harness.errors import FileError
from quase_harness.files import DataFolder, files_in, users_file
from quase_harness.lines import suffix_of
from quase_harness.plugins import Reader
from quase_harness.records import Form, is_structured, read_records

_WHOLE: Sequence[type[Form]] = (BankSentence, NounRow, SlotRow)


class QASRLReader(Reader):
    in_folders: str | None = r"\.(gold\.csv|jsonl|qa)(\.gz)?$"

    def companions(self, path: Path, corpus: Corpus) -> Sequence[DataFile]:
        return GoldStandard().companions(path, GoldStandard.corpus) if ".gold." in path.name else ()


def read(file: str | Path) -> list[Sentence]:
    """A file of the Bank, the gold standard, QANom or the 2015 corpus, a folder of them, or a dataset."""
    reader = QASRLReader()
    path, *companions = DataFolder().with_companions(users_file(Path(file), reader), reader, Corpus())
    if sentences := [each for part in files_in(path, reader) for each in read_file(part, *companions)]:
        return sentences
    raise FileError(path, None, "it holds no sentence")


def read_file(path: Path, *companions: Path) -> list[Sentence]:
    """Tokens lose their Treebank escapes. An answer that is not in its sentence gets no span."""
    sentences: dict[tuple[str, ...], dict[int, Predicate]] = {}
    for piece in _pieces(path, companions):
        known = sentences.setdefault((piece.id, *map(unescape, piece.tokens)), {})
        for predicate in piece.predicates:
            known.setdefault(predicate.index, Predicate(predicate.index, verb=predicate.verb))
            known[predicate.index].qas += predicate.qas
    return [
        _located(Sentence(id, tokens, [known[index] for index in sorted(known)]))
        for (id, *tokens), known in sentences.items()
    ]


def _pieces(path: Path, companions: Sequence[Path]) -> Iterable[Sentence]:
    if not (is_structured(path) or suffix_of(path) in (".csv", ".tsv")):
        return Blocks(path)
    gold = joined_with(companions)
    whole = {form: lambda record: [record.annotated()] for form in _WHOLE}
    return read_records(path, {**whole, CrowdRow: lambda row: [gold(row)]})


def _located(sentence: Sentence) -> Sentence:
    locator, words = Locator(joined(sentence.tokens)), word_spans(sentence.tokens)
    starts, ends = [start for start, _ in words], [end for _, end in words]
    for predicate in sentence.predicates:
        for judgment in (each for qa in predicate.qas for each in qa.judgments if each.texts):
            found = (locator.find(unescape_text(text), starts[predicate.index]) for text in judgment.texts)
            judgment.spans = [
                (bisect_right(ends, each.span[0]), bisect_left(starts, each.span[1]))
                for each in found
                if each
            ]
    return sentence
