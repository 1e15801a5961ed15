"""QAMR (Michael et al. 2018): free-form questions about single sentences."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from qasrl_core.contexts import Read
from qasrl_core.layouts.qasrl import document_of
from qasrl_core.sources.base import RecordSource, sample_files
from qasrl_core.treebank import unescape
from quase_harness.corpus import Corpus, DataFile
from quase_harness.data import Changed, Context, Counted, Question, Skipped, joined, word_spans
from quase_harness.errors import FileError
from quase_harness.lines import read_rows
from quase_harness.records import is_structured, read_each

_ADDRESS = "https://raw.githubusercontent.com/uwnlp/qamr/956b0eb2d5857f4aafa1af257ba06fa6cb683b99/data/"
_COLUMNS = 9


def _file(name: str, sha256: str) -> DataFile:
    return DataFile(f"qamr/{name}", _ADDRESS + name, sha256)


class QAMR(RecordSource):
    name = "qamr"
    description = "Free-form questions about Wikipedia and Wikinews sentences"
    in_default_matrix = True
    corpus = Corpus(
        files={
            "train": _file(
                "filtered/train.tsv", "24239718e759523a7d1138583361ed35180177ab0b04f63b5911c2bf6a04ffd9"
            ),
            "dev": _file(
                "filtered/dev.tsv", "d507f22b1348324ad3d5c9208308e49e91d409222c080eb6d224a8ecab4bfb93"
            ),
        },
        companions=[
            _file("wiki-sentences.tsv", "2e90fd8d8014ec2ade69148ff2187c26684366dbd3d6f8ad6bb6bf1ba1f04ea9")
        ],
        licence="MIT; the sentences keep the Creative Commons terms of Wikipedia and Wikinews",
        citation="Michael, Stanovsky, He, Dagan and Zettlemoyer. Crowdsourcing Question-Answer Meaning "
        "Representations. NAACL 2018.",
    )
    sample = sample_files(name, train="train.tsv", dev="dev.tsv")

    def companions(self, path: Path, corpus: Corpus) -> Sequence[DataFile]:
        return () if is_structured(path) else corpus.companions

    def read(self, path: Path, /, *companions: Path) -> Read:
        if is_structured(path):
            return super().read(path)
        sentences = {
            key: (joined(words), word_spans(words)) for key, words in _read_sentences(companions[0]).items()
        }

        def convert(cells: list[str]) -> Read:
            if len(cells) < _COLUMNS or any(cells[_COLUMNS:]):
                raise ValueError(f"expected {_COLUMNS} tab-separated columns, found {len(cells)}")
            if cells[0] not in sentences:
                raise ValueError(f"the sentence {cells[0]!r} is not in {companions[0]}")
            return _question(cells, *sentences[cells[0]])

        return read_each(path, read_rows(path), convert)


def _question(cells: Sequence[str], text: str, words: Sequence[tuple[int, int]]) -> Read:
    key, question, writer, verdicts = cells[0], cells[5], cells[6], cells[7:_COLUMNS]
    if not question:
        raise ValueError("the question is empty")
    validators = [verdict.rpartition(":")[2] for verdict in verdicts]
    if "Invalid" in validators:
        yield Skipped("a validator judged the question invalid")
        return
    answers = [_runs(each, len(words)) for each in (writer, *validators) if not each.startswith("Redundant")]
    yield Counted("answers", len(answers))
    yield from (Changed("an answer with gaps was cut to its longest run") for runs in answers if runs[1:])
    # Whole answers go first, so that training takes a cut one only if there is no other.
    longest = [max(runs, key=len) for runs in sorted(answers, key=lambda runs: len(runs) > 1)]
    spans = [(words[run[0]][0], words[run[-1]][1]) for run in longest]
    yield Context(text, [Question(question, list(dict.fromkeys(spans)))], document_of(key), key)


def _read_sentences(path: Path) -> dict[str, list[str]]:
    sentences: dict[str, list[str]] = {}
    for line, (key, *rest) in read_rows(path):
        if not rest or any(rest[1:]):
            raise FileError(path, line, "expected a sentence's id, a tab, and its tokens")
        tokens = [unescape(token) for token in rest[0].split(" ")]
        if sentences.setdefault(key, tokens) != tokens:
            raise FileError(path, line, f"another sentence already has the id {key!r}")
    return sentences


def _runs(answer: str, length: int) -> Sequence[Sequence[int]]:
    """The runs of adjacent words in an answer, which is a list of word indices."""
    indices = answer.split()
    if not indices or not all(index.isdecimal() for index in indices):
        raise ValueError(f"an answer must be a list of word indices, not {answer!r}")
    words = sorted(set(map(int, indices)))
    if words[-1] >= length:
        raise ValueError(f"the answer names word {words[-1]}, but the sentence has words 0 to {length - 1}")
    return [[word for _, word in run] for _, run in groupby(enumerate(words), lambda each: each[1] - each[0])]
