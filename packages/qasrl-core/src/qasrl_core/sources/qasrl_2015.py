"""The Wikipedia part of the first QA-SRL corpus (He et al. 2015)."""

from pathlib import Path

from qasrl_core.contexts import Read
from qasrl_core.layouts.general import Forms
from qasrl_core.layouts.qasrl import QASRL_FORMS, ask_in_slots, sentence
from qasrl_core.sources.base import RecordSource, sample_files
from quase_harness.corpus import Corpus, DataFile
from quase_harness.errors import FileError
from quase_harness.lines import read_rows
from quase_harness.records import is_structured

_ADDRESS = (
    "https://raw.githubusercontent.com/gabrielStanovsky/supervised-oie/"
    "2da92ca87fc7aa6ede2b1c1aa5be4220e472e95f/supervised-oie-benchmark/QASRL-full/wiki/"
)


def _file(split: str, sha256: str) -> DataFile:
    return DataFile(f"qasrl-2015/wiki1.{split}.qa", f"{_ADDRESS}wiki1.{split}.qa", sha256)


class QASRL2015(RecordSource):
    name = "qasrl-2015"
    description = "The first QA-SRL corpus, on Wikipedia sentences"
    corpus = Corpus(
        files={
            "train": _file("train", "f927417e94e67b7ae17e33dd882989a5556d7ff37376f8bf5c78ece7d17a6c64"),
            "dev": _file("dev", "caa94beaaf22304422cdc1a2fd8732b1a47401c9555a81e1f4da81e0a7557a8b"),
        },
        others=[_file("test", "b43a998344fbd520955fb8f0f7b3691ace363daa8628552cf5cf5c8d84df6cca")],
        licence="None stated; the sentences are Wikipedia's, CC BY-SA",
        citation="He, Lewis and Zettlemoyer. Question-Answer Driven Semantic Role Labeling: Using Natural "
        "Language to Annotate Natural Language. EMNLP 2015.",
    )
    sample = sample_files(name, train="train.qa")

    def forms(self, *companions: Path) -> Forms:
        return QASRL_FORMS

    def read(self, path: Path, /, *companions: Path) -> Read:
        return super().read(path) if is_structured(path) else iter(_Blocks(path))


class _Blocks:
    """A sentence announces its number of verbs, and each verb its number of questions."""

    def __init__(self, path: Path) -> None:
        self._path, self._rows, self._line = path, read_rows(path), 0

    def __iter__(self) -> Read:
        try:
            for line, cells in self._rows:
                self._line = line
                yield from self._sentence(*_fields(cells, "a sentence's id", "its number of verbs"))
        except ValueError as error:
            raise FileError(self._path, self._line, str(error)) from None

    def _sentence(self, id: str, verbs: str) -> Read:
        count = _number(verbs)
        context = sentence(self._next("the sentence")[0].split(" "), id)
        context.count("predicates", count)
        for _ in range(count):
            index, _verb, questions = self._next("a verb's index", "the verb", "its number of questions")
            verb = _number(index)
            for _ in range(_number(questions)):
                *slots, answers = self._next("WH", "AUX", "SBJ", "TRG", "OBJ1", "PP", "OBJ2", "?", "answers")
                ask_in_slots(context, verb, slots, answers.split("###"))
        return iter(context)

    def _next(self, *names: str) -> list[str]:
        self._line, cells = next(self._rows, (self._line, []))
        return _fields(cells, *names)


def _fields(cells: list[str], *names: str) -> list[str]:
    if len(cells) < len(names) or any(cells[len(names) :]) or not cells[len(names) - 1]:
        found = f"{sum(map(bool, cells))} fields" if cells else "the end of the file"
        raise ValueError(f"expected {', '.join(names)}, separated by tabs; found {found}")
    return cells[: len(names)]


def _number(text: str) -> int:
    if not text.isdecimal():
        raise ValueError(f"expected a number, not {text[:40]!r}")
    return int(text)
