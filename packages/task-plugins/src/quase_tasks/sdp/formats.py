"""CoNLL-U's enhanced dependencies, and the `.sdp` files of SemEval 2014 and 2015."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from quase_harness.data import Changed, Counted, Example
from quase_harness.errors import FileError
from quase_tasks.sdp.metric import ROOT, Edge
from quase_tasks.shared.columns import Block, ConlluSentence, blocks, conllu_rows, read_conllu
from quase_tasks.shared.layouts import Label, Tokens
from quase_tasks.shared.task import Read

TOP = "top"
_TOP, _PRED = 4, 5
_DEV_SECTION = "20"


def read_graphs(path: Path) -> Read:
    first = next((block.lines[0][1].split("\t") for block in blocks(path) if block.lines), [])
    if len(first) > _PRED and {first[_TOP].strip(), first[_PRED].strip()} <= {"+", "-"}:
        return (_sdp(path, block) for block in blocks(path) if block.lines)
    return (each for sentence in read_conllu(path) for each in _enhanced(path, sentence))


def _enhanced(path: Path, sentence: ConlluSentence) -> Read:
    """Edges at empty nodes are left out, since those are no words. With no DEPS at all, the tree is read."""
    tokens = [token for _, token in sentence.words]
    has_graph = any(token["deps"] != "_" for token in tokens)
    empty = [token for token in sentence.others if token["id"][1] == "."]
    edges: list[Edge] = []
    lost = sum(len(list(_heads(token))) for token in empty)
    for word, (line, token) in enumerate(sentence.words):
        tree = [] if token["head"] is None else [(str(token["head"]), token["deprel"])]
        for head, label in _heads(token) if has_graph else tree:
            if re.fullmatch(r"\d+\.\d+", head):
                lost += 1
            elif label and head.isdecimal() and int(head) <= len(tokens):
                edges.append((int(head) - 1, word, label))
            else:
                raise FileError(path, line, f"'{head}:{label}' is not a head in this sentence with a label")
    yield from [Changed("an edge at an empty node was left out")] * lost
    yield Counted("edges in the file", len(edges) + lost)
    yield from (
        Counted("empty nodes", len(empty)),
        Counted("multiword tokens", len(sentence.others) - len(empty)),
    )
    yield Example([[token["form"] for token in tokens]], sorted(edges), document=sentence.document)


def _heads(token: Any) -> Iterator[tuple[str, str]]:
    for edge in token["deps"].split("|") if token["deps"] != "_" else ():
        head, _, label = edge.partition(":")
        yield head, label


def _sdp(path: Path, block: Block) -> Example:
    """The last columns belong to the predicates, in order."""
    rows = [line.strip().split("\t") for _, line in block.lines]
    predicates = [word for word, cells in enumerate(rows) if cells[_PRED : _PRED + 1] == ["+"]]
    fixed = len(rows[0]) - len(predicates)  # 2015 has a column for the frame
    edges: list[Edge] = []
    for word, ((line, _), cells) in enumerate(zip(block.lines, rows, strict=True)):
        if fixed not in (_PRED + 1, _PRED + 2) or len(cells) != len(rows[0]):
            cause = f"expected 6 or 7 columns and {len(predicates)} for the predicates, found {len(cells)}"
            raise FileError(path, line, cause)
        if cells[0] != str(word + 1):
            raise FileError(path, line, f"expected word number {word + 1}, found {cells[0]!r}")
        edges += [(ROOT, word, TOP)] * (cells[_TOP] == "+")
        edges += [
            (head, word, label) for head, label in zip(predicates, cells[fixed:], strict=True) if label != "_"
        ]
    # The Wall Street Journal's ids read 2, section, document, sentence.
    named = re.fullmatch(r"#(2(\d\d)\d\d)\d{3}", block.comments[-1] if block.comments else "")
    split = (
        ""
        if not named
        else "dev"
        if named[2] == _DEV_SECTION
        else "train"
        if named[2] < _DEV_SECTION
        else "test"
    )
    return Example(
        [[cells[1] for cells in rows]], sorted(edges), document=named[1] if named else "", split=split
    )


def write_conllu(words: Sequence[str], edges: Sequence[Edge], number: int) -> str:
    heads: list[list[str]] = [[] for _ in words]
    for head, dependent, label in sorted(edges):
        heads[dependent].append(f"{head + 1}:{label}")
    return conllu_rows(words, number, deps=["|".join(each) or "_" for each in heads])


class Graph(Tokens):
    edges: list[tuple[int, int, Label]]

    def read(self) -> Read:
        for head, dependent, _ in self.edges:
            if not (ROOT <= head < len(self.tokens) and 0 <= dependent < len(self.tokens)):
                raise ValueError(
                    f"the edge from {head} to {dependent} does not lie within {len(self.tokens)} tokens"
                )
        return [Example([self.tokens], sorted(self.edges), document=self.document)]
