"""The `.qa` files of He et al. 2015."""

from collections.abc import Iterator
from pathlib import Path

from qasrl_core.annotation import Predicate, Sentence
from qasrl_core.layouts.qasrl import in_slots
from quase_harness.errors import FileError
from quase_harness.lines import read_rows


class Blocks:
    """A sentence announces its number of verbs, and each verb its number of questions."""

    def __init__(self, path: Path) -> None:
        self._path, self._rows, self._line = path, read_rows(path), 0

    def __iter__(self) -> Iterator[Sentence]:
        try:
            for line, cells in self._rows:
                self._line = line
                id, verbs = _fields(cells, "a sentence's id", "its number of verbs")
                count, tokens = _number(verbs), self._next("the sentence")[0].split(" ")
                yield Sentence(id, tokens, [self._predicate() for _ in range(count)])
        except ValueError as error:
            raise FileError(self._path, self._line, str(error)) from None

    def _predicate(self) -> Predicate:
        index, _verb, questions = self._next("a verb's index", "the verb", "its number of questions")
        predicate = Predicate(_number(index))
        for _ in range(_number(questions)):
            *slots, answers = self._next("WH", "AUX", "SBJ", "TRG", "OBJ1", "PP", "OBJ2", "?", "answers")
            predicate.qas.append(in_slots(slots, answers.split("###")))
        return predicate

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
