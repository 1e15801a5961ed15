"""CoNLL columns: a word to a line with its tag last, and an empty line after each sentence."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated

from quase_harness.data import Example
from quase_harness.errors import FileError
from quase_harness.lines import read_lines
from quase_harness.records import Also
from quase_tasks.ner.tags import TAG, to_bio, to_spans
from quase_tasks.shared.layouts import Label, Tokens
from quase_tasks.shared.task import Read

# `#oslo` and `#` are words. A comment has the form that CoNLL-U gives it.
_COMMENT = re.compile(r"# (newdoc\b|newpar\b|[^\t=]+ =( |$))")


def read_columns(path: Path) -> Iterator[Example]:
    words: list[str] = []
    tags: list[str] = []
    documents = columns = 0
    for number, line in chain(read_lines(path), [(0, "")]):
        line = line.strip(" \t")
        new_document = line.startswith(("-DOCSTART-", "# newdoc"))
        blank = not line.strip()
        if words and (blank or new_document):
            yield Example([words], to_bio(to_spans(tags), len(tags)), document=str(documents or ""))
            words, tags = [], []
        documents += new_document
        if blank or new_document or _COMMENT.match(line):
            continue

        cells = [cell.strip(" ") for cell in line.split("\t")] if "\t" in line else re.split(" +", line)
        if len(cells) == 5 and cells[0].isdecimal() and not TAG.fullmatch(cells[-1]):
            word, tag = cells[1:3]  # Universal NER: number, word, tag, and two more
        else:
            word, tag = cells[0], cells[-1]
        if len(cells) < 2:
            raise FileError(
                path, number, f"expected a word and its tag, separated by a tab or spaces: {line[:60]!r}"
            )
        if not TAG.fullmatch(tag):
            raise FileError(
                path, number, f"the last column must be a tag such as O, B-PER or I-PER, not {tag[:60]!r}"
            )
        columns = columns or len(cells)
        if len(cells) != columns:
            raise FileError(
                path, number, f"this line has {len(cells)} columns, and those before it have {columns}"
            )
        words.append(word)
        tags.append(tag)


def write_columns(example: Example) -> str:
    words = (re.sub(r"[\t\r\n]", " ", word) for word in example.texts[0])
    return "".join(f"{word}\t{tag}\n" for word, tag in zip(words, example.target, strict=True))


class Tagged(Tokens):
    tags: Annotated[list[Label], Also("ner_tags", "labels")]

    def read(self) -> Read:
        if len(self.tags) != len(self.tokens):
            raise ValueError(f"there are {len(self.tokens)} tokens and {len(self.tags)} tags")
        return [Example([self.tokens], to_bio(to_spans(self.tags), len(self.tags)), document=self.document)]
