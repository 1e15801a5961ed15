"""Files with a word on each line and an empty line after each sentence: CoNLL-2012 and CoNLL-U."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from quase_harness.errors import FileError
from quase_harness.lines import read_lines

_BOUNDARY = re.compile(r"# ?(begin document|end document|newdoc)")
_CONLLU_COLUMNS = 10


@dataclass
class Block:
    comments: list[str] = field(default_factory=list)
    lines: list[tuple[int, str]] = field(default_factory=list)
    """With their numbers. A block may be comments alone."""


def blocks(path: Path) -> Iterator[Block]:
    """For formats whose rows never start with `#`. A document's first or last line also ends a sentence."""
    block = Block()
    for number, line in read_lines(path):
        if block.lines and (not line.strip() or _BOUNDARY.match(line)):
            yield block
            block = Block()
        if line.startswith("#"):
            block.comments.append(line.strip())
        elif line.strip():
            block.lines.append((number, line))
    if block.lines or block.comments:
        yield block


def is_conllu(line: str) -> bool:
    cells = line.rstrip().split("\t")
    return len(cells) == _CONLLU_COLUMNS and bool(re.fullmatch(r"\d+([-.]\d+)?", cells[0]))


@dataclass(frozen=True)
class ConlluSentence:
    document: str
    words: list[tuple[int, Any]]
    """Each word's line, and its fields as the `conllu` library names them. DEPS is left as text."""
    others: list[Any]
    """Multiword tokens and empty nodes."""


def read_conllu(path: Path) -> Iterator[ConlluSentence]:
    from conllu.exceptions import ParseException
    from conllu.parser import DEFAULT_FIELD_PARSERS, DEFAULT_FIELDS, parse_line

    # Its own parser of DEPS knows only UD's labels, and features are not needed.
    parsers = {name: DEFAULT_FIELD_PARSERS[name] for name in ("id", "head", "misc")}
    document, documents = "", 0
    for block in blocks(path):
        for comment in block.comments:
            if comment.startswith("# newdoc"):
                documents += 1
                document = comment.partition("=")[2].strip() or f"{path.stem}-{documents}"
        sentence = ConlluSentence(document, [], [])
        for number, line in block.lines:
            if not is_conllu(line):
                raise FileError(
                    path,
                    number,
                    f"expected a word's number and {_CONLLU_COLUMNS - 1} more tab-separated columns",
                )
            try:
                token = parse_line(re.sub(" +", " ", line.strip()), DEFAULT_FIELDS, parsers)
            except ParseException as error:
                raise FileError(path, number, str(error)) from None
            if not isinstance(token["id"], int):
                sentence.others.append(token)
            elif token["id"] == len(sentence.words) + 1:
                sentence.words.append((number, token))
            else:
                raise FileError(
                    path, number, f"expected word number {len(sentence.words) + 1}, found {token['id']}"
                )
        if sentence.words:
            yield sentence


def conllu_rows(words: Sequence[str], number: int, **named: Sequence[str]) -> str:
    """A sentence. `named` gives columns by the names that CoNLL-U has for them."""
    names = ("lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
    rows = zip(words, *(named.get(name) or "_" * len(words) for name in names), strict=True)
    lines = (
        [str(at), *(" ".join(cell.split()) or "_" for cell in cells)] for at, cells in enumerate(rows, 1)
    )
    return f"# sent_id = {number}\n" + "".join("\t".join(cells) + "\n" for cells in lines)


def conll2012_rows(
    document: str, words: Sequence[str], *columns: Sequence[str], **named: Sequence[str]
) -> str:
    """A sentence. `columns` are the role columns; `named` may give pos, parse, lemma, frameset and coref."""

    def column(name: str, empty: str) -> Iterable[str]:
        return named.get(name) or [empty] * len(words)

    blank = {
        "pos": "-",
        "parse": "*",
        "lemma": "-",
        "frameset": "-",
        "sense": "-",
        "speaker": "-",
        "entity": "*",
    }
    rows = zip(words, *(column(*each) for each in blank.items()), *columns, column("coref", "-"), strict=True)
    lines = ([document, "0", str(number), *cells] for number, cells in enumerate(rows))
    return "".join(" ".join(re.sub(r"[ \t\r\n]", "_", cell) for cell in cells) + "\n" for cells in lines)


def conll2012_document(name: str, sentences: Iterable[str]) -> str:
    return (
        f"#begin document ({name}); part 000\n" + "".join(f"{each}\n" for each in sentences) + "#end document"
    )
