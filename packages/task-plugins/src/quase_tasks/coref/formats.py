"""Brackets such as `(1|(2)`: in CoNLL-2012's last column, OntoGUM's third, or CoNLL-U's `Entity`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Annotated

from pydantic import Field

from qasrl_core.treebank import unescape
from quase_harness.data import Counted, Example
from quase_harness.errors import FileError
from quase_tasks.shared.columns import blocks, conll2012_document, conll2012_rows, is_conllu, read_conllu
from quase_tasks.shared.layouts import Span, Words, checked_span
from quase_tasks.shared.task import Layout, Read

_BRACKET = re.compile(r"\|?(\()?([^\s()|]+)(\))?")
_BEGIN = re.compile(r"# ?begin document\s*(?:\((.*)\))?")
_WORD, _SHORT_COLUMNS = 3, 3
_ENDS = (".", "!", "?")

Token = tuple[int, str, str]
"""Line, word, brackets."""
Sentences = list[list[Token]]


def read_documents(path: Path) -> Read:
    first = next((block.lines[0][1] for block in blocks(path) if block.lines), "")
    for name, sentences in _conllu(path) if is_conllu(first) else _conll(path):
        clusters = _clusters(path, [token for sentence in sentences for token in sentence])
        yield from document([[unescape(word) for _, word, _ in each] for each in sentences], clusters, name)


def document(sentences: Sequence[Sequence[str]], clusters: list[list[Span]] | None, name: str = "") -> Read:
    yield Example([[word for each in sentences for word in each]], clusters, list(map(len, sentences)), name)
    yield from (Counted("sentences", len(sentences)), Counted("clusters", len(clusters or ())))


def _conllu(path: Path) -> Iterator[tuple[str, Sentences]]:
    for name, sentences in groupby(read_conllu(path), lambda sentence: sentence.document):
        yield (
            name,
            [
                [
                    (line, token["form"], (token["misc"] or {}).get("Entity") or "")
                    for line, token in each.words
                ]
                for each in sentences
            ],
        )


def _conll(path: Path) -> Iterator[tuple[str, Sentences]]:
    """The parts of one document are items of their own, which stay in one split."""
    documents: list[tuple[str, Sentences]] = []
    for block in blocks(path):
        for begun in filter(None, map(_BEGIN.match, block.comments)):
            documents.append((begun[1] or f"{path.stem}-{len(documents)}", []))
        if block.lines and not documents:
            raise FileError(
                path, block.lines[0][0], "expected a line `#begin document` before the first word"
            )
        if rows := [(number, _cells(line)) for number, line in block.lines]:
            documents[-1][1].extend(_sentences(path, rows))
    return (each for each in documents if each[1])


def _cells(line: str) -> list[str]:
    """Tabs count one by one, since LitBank's last column and one of OntoGUM's words are empty."""
    return (
        [cell.strip() for cell in line.split("\t")] if "\t" in line.strip() else re.split(" +", line.strip())
    )


def _sentences(path: Path, rows: Sequence[tuple[int, list[str]]]) -> Sentences:
    short = len(list(filter(None, rows[0][1]))) <= _SHORT_COLUMNS
    sentences: Sentences = [[]]
    for line, cells in rows:
        if len(cells) < (_SHORT_COLUMNS if short else _WORD + 2):
            raise FileError(
                path,
                line,
                f"expected CoNLL-2012's columns, or number, word and brackets; found {len(cells)} columns",
            )
        word = cells[1 if short else _WORD] or "|"
        sentences[-1].append((line, word, next(filter(None, reversed(cells)))))
        if short and word in _ENDS:  # this form marks no sentences
            sentences.append([])
    return list(filter(None, sentences))


def _clusters(path: Path, tokens: Sequence[Token]) -> list[list[Span]]:
    opened: defaultdict[str, list[int]] = defaultdict(list)  # mentions nest, even within a cluster
    clusters: defaultdict[str, list[Span]] = defaultdict(list)
    for at, (line, _, cell) in enumerate(tokens):
        brackets = [] if cell in ("", "-", "_") else list(_BRACKET.finditer(cell))
        if cell.strip("-_") and (
            "".join(each[0] for each in brackets) != cell or not all(each[1] or each[3] for each in brackets)
        ):
            raise FileError(path, line, f"expected brackets such as (1|(2), or - for none, not {cell[:40]!r}")
        for bracket in brackets:
            name = bracket[2].partition("-")[0]  # CorefUD puts attributes after the id
            opened[name] += [at] * bool(bracket[1])
            if bracket[3]:
                if not opened[name]:
                    raise FileError(path, line, f"this closes a mention of {name} that was never opened")
                clusters[name].append((opened[name].pop(), at + 1))
    for name, starts in opened.items():
        if starts:
            raise FileError(path, tokens[starts[0]][0], f"a mention of {name} opens here and is never closed")
    return sorted(map(sorted, clusters.values()))


def sentences_of(example: Example) -> Iterator[range]:
    start = 0
    for length in example.given or [len(example.texts[0])]:
        yield range(start, start := start + length)


def write_document(example: Example, name: str) -> str:
    words = example.texts[0]
    # In one cell, what closes goes before what opens, so that a reader's stack pairs them as meant.
    cells: list[list[str]] = [[] for _ in words]
    for number, cluster in enumerate(example.target):
        for start, end in cluster:
            cells[start].append(f"({number})" if end - start == 1 else f"({number}")
            if end - start > 1:
                cells[end - 1].insert(0, f"{number})")
    column = ["|".join(cell) or "-" for cell in cells]
    parts = (slice(each.start, each.stop) for each in sentences_of(example))
    return conll2012_document(name, (conll2012_rows(name, words[part], coref=column[part]) for part in parts))


class Document(Layout):
    sentences: Annotated[list[Words], Field(min_length=1)]

    def read(self) -> Read:
        return document(self.sentences, None, self.document)


class Clustered(Document):
    clusters: list[list[Span]]

    def read(self) -> Read:
        length = sum(map(len, self.sentences))
        clusters = [
            sorted(checked_span(*span, length) for span in cluster) for cluster in self.clusters if cluster
        ]
        return document(self.sentences, sorted(clusters), self.document)
