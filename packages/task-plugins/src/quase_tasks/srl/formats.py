"""CoNLL-2012 and CoNLL-2005 columns, in which each predicate has a column of bracketed roles."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from qasrl_core.treebank import unescape
from quase_harness.data import Counted, Example
from quase_harness.errors import FileError
from quase_harness.records import Form
from quase_tasks.shared.columns import blocks, conll2012_rows
from quase_tasks.shared.layouts import Label, Tokens
from quase_tasks.shared.task import Read
from quase_tasks.srl.metric import Span

_NUMBER, _WORD, _FRAMESET, _FIRST_ROLE = 2, 3, 7, 11
_FIXED_COLUMNS = 12
_ROLE = re.compile(r"(?:\(([^\s()*]+))?\*(\))?")

Line = tuple[int, list[str]]


def read_columns(path: Path) -> Read:
    for block in blocks(path):
        if lines := [(number, re.split(r"[ \t]+", line.strip(" \t"))) for number, line in block.lines]:
            first = lines[0][1]
            for number, cells in lines:
                if len(cells) != len(first):
                    cause = f"this line has {len(cells)} columns, and its sentence's first has {len(first)}"
                    raise FileError(path, number, cause)
            is_2012 = len(first) > _WORD and first[1].isdecimal() and first[_NUMBER].isdecimal()
            example = _conll2012(path, lines) if is_2012 else _conll2005(path, lines)
            yield from (example, Counted("predicates", len(example.given)))


def _conll2012(path: Path, lines: Sequence[Line]) -> Example:
    first_line, first = lines[0]
    if len(first) < _FIXED_COLUMNS:
        raise FileError(
            path, first_line, f"expected at least {_FIXED_COLUMNS} CoNLL-2012 columns, found {len(first)}"
        )
    for word, (number, cells) in enumerate(lines):
        if cells[_NUMBER] != str(word):
            raise FileError(
                path, number, f"expected word number {word} in column 3, found {cells[_NUMBER]!r}"
            )
        if cells[_WORD] == "[WORD]":
            raise FileError(path, number, "this is a skeleton, whose words are still to be filled in")
    predicates = [word for word, (_, cells) in enumerate(lines) if cells[_FRAMESET] != "-"]
    frames = [_spans(path, lines, column) for column in range(_FIRST_ROLE, len(first) - 1)]
    if len(predicates) != len(frames):
        cause = f"this sentence has {len(predicates)} words with a frameset and {len(frames)} role columns"
        raise FileError(path, first_line, cause)
    return Example([[unescape(cells[_WORD]) for _, cells in lines]], frames, predicates, document=first[0])


def _conll2005(path: Path, lines: Sequence[Line]) -> Example:
    """The word is first. The column before the roles has each predicate's lemma, and `-` elsewhere."""
    first_line, first = lines[0]
    lemmas = next((column for column in range(len(first) - 1, 0, -1) if "*" not in first[column]), 0)
    predicates = [word for word, (_, cells) in enumerate(lines) if cells[lemmas] != "-"]
    if not lemmas or len(predicates) != len(first) - lemmas - 1:
        cause = (
            "expected CoNLL-2012's columns, or CoNLL-2005's: the word first, and last the predicates' lemmas "
            "followed by a role column for each"
        )
        raise FileError(path, first_line, cause)
    frames = [_spans(path, lines, column) for column in range(lemmas + 1, len(first))]
    return Example([[unescape(cells[0]) for _, cells in lines]], frames, predicates)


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


def write_columns(example: Example, document: str) -> str:
    words, frames = example.texts[0], sorted(zip(predicates_of(example), example.target, strict=True))
    marked = {predicate for predicate, _ in frames}
    lemmas = [word.lower() if at in marked else "-" for at, word in enumerate(words)]
    framesets = ["XX" if at in marked else "-" for at in range(len(words))]  # the sense is not predicted
    roles = (_brackets(spans, len(words)) for _, spans in frames)
    return conll2012_rows(document, words, *roles, lemma=lemmas, frameset=framesets)


def predicates_of(example: Example) -> list[int]:
    """Those that were given, or else those that the model found."""
    if example.given is not None:
        return list(example.given)
    return [next(start for start, _, label in spans if label == "V") for spans in example.target]


def _brackets(spans: Sequence[Span], length: int) -> list[str]:
    cells = ["*"] * length
    for start, end, label in spans:
        cells[start] = f"({label}*"
        cells[end - 1] += ")"
    return cells


class Predicate(Form):
    predicate: int


class Frame(Predicate):
    arguments: list[tuple[int, int, Label]]


class Predicates(Tokens):
    frames: list[Predicate] | None = None

    def read(self) -> Read:
        given = None
        if self.frames is not None:
            given = [self.span(each.predicate, each.predicate + 1)[0] for each in self.frames]
        return [Example([self.tokens], given=given, document=self.document)]


class Frames(Tokens):
    frames: list[Frame]

    def read(self) -> Read:
        targets = [self._spans(frame) for frame in self.frames]
        return [Example([self.tokens], targets, [each.predicate for each in self.frames], self.document)]

    def _spans(self, frame: Frame) -> list[Span]:
        spans = [(*self.span(start, end), label) for start, end, label in frame.arguments]
        if all(label != "V" for _, _, label in spans):
            spans.append((*self.span(frame.predicate, frame.predicate + 1), "V"))
        for a, b in pairwise(sorted(spans)):
            if a[1] > b[0]:
                raise ValueError(f"the spans {list(a)} and {list(b)} of one predicate overlap")
        return sorted(spans)
