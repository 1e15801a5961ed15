"""CoNLL-2012 columns: the word is the fourth, and each predicate has a column of bracketed roles."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from quase_harness.data import Example
from quase_harness.errors import FileError
from quase_harness.lines import read_lines
from quase_tasks.srl.metric import Span

_NUMBER, _WORD, _FRAMESET, _FIRST_ROLE = 2, 3, 7, 11
_FIXED_COLUMNS = 12
_ROLE = re.compile(r"(?:\(([^\s()*]+))?\*(\))?")

Line = tuple[int, list[str]]


def read_conll2012(path: Path) -> Iterator[Example]:
    sentence: list[Line] = []
    for number, line in chain(read_lines(path), [(0, "")]):
        if line.strip() and not line.startswith("#"):  # a row starts with its document, never with a word
            sentence.append((number, re.split(r"[ \t]+", line.strip())))
        elif sentence:
            yield _example(path, sentence)
            sentence = []


def _example(path: Path, lines: Sequence[Line]) -> Example:
    first_line, first = lines[0]
    for word, (number, cells) in enumerate(lines):
        if len(cells) < _FIXED_COLUMNS:
            raise FileError(
                path, number, f"expected at least {_FIXED_COLUMNS} CoNLL-2012 columns, found {len(cells)}"
            )
        if cells[_NUMBER] != str(word):
            raise FileError(
                path, number, f"expected word number {word} in column 3, found {cells[_NUMBER]!r}"
            )
        if len(cells) != len(first):
            raise FileError(
                path, number, f"this line has {len(cells)} columns, and its sentence's first has {len(first)}"
            )
    predicates = [word for word, (_, cells) in enumerate(lines) if cells[_FRAMESET] != "-"]
    frames = [_spans(path, lines, column) for column in range(_FIRST_ROLE, len(first) - 1)]
    if len(predicates) != len(frames):
        cause = f"this sentence has {len(predicates)} words with a frameset and {len(frames)} role columns"
        raise FileError(path, first_line, cause)
    return Example([[cells[_WORD] for _, cells in lines]], frames, predicates, document=first[0])


def _spans(path: Path, lines: Sequence[Line], column: int) -> list[Span]:
    spans: list[Span] = []
    start, label = 0, None
    for word, (number, cells) in enumerate(lines):
        if cells[column] == "*":
            continue
        role = _ROLE.fullmatch(cells[column])
        if not role:
            raise FileError(
                path, number, f"column {column + 1} must be like (ARG0*, * or *), not {cells[column]!r}"
            )
        if role[1]:
            if label:
                raise FileError(
                    path, number, f"{role[1]} opens in column {column + 1} before {label} is closed"
                )
            start, label = word, role[1]
        if role[2]:
            if not label:
                raise FileError(path, number, f"column {column + 1} closes a role that was never opened")
            spans.append((start, word + 1, label))
            label = None
    if label:
        raise FileError(path, lines[start][0], f"{label} opens in column {column + 1} and is never closed")
    return spans
