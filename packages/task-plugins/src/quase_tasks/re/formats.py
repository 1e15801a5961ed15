"""SemEval-2010 Task 8: a numbered, quoted sentence with two marked nominals, its label, and a comment."""

import re
from pathlib import Path
from typing import Annotated

from quase_harness.data import Example
from quase_harness.errors import FileError
from quase_harness.lines import read_lines
from quase_harness.records import Also, Filled
from quase_tasks.shared import raw_text
from quase_tasks.shared.layouts import Label, Span, Tokens
from quase_tasks.shared.task import Layout, Read

_SENTENCE = re.compile(r'\d+\s+"(.*)"')


def is_semeval(path: Path) -> bool:
    return bool(_SENTENCE.fullmatch(next((line.strip() for _, line in read_lines(path) if line.strip()), "")))


def read_semeval(path: Path) -> Read:
    """Comments can give the label away, and are dropped."""
    lines = ((number, line.strip()) for number, line in read_lines(path))
    lines = ((number, line) for number, line in lines if line and not line.startswith("Comment"))
    for number, line in lines:
        if not (sentence := _SENTENCE.fullmatch(line)):
            raise FileError(
                path, number, f'expected a number, a tab and a "quoted sentence", not {line[:60]!r}'
            )
        _, label = next(lines, (0, ""))
        if not label or _SENTENCE.fullmatch(label):
            raise FileError(path, number, "this sentence is not followed by its label")
        try:
            yield marked(sentence[1], label)
        except ValueError as error:
            raise FileError(path, number, str(error)) from None


def marked(text: str, label: str | None = None, document: str = "") -> Example:
    words, spans = raw_text.marked_pair(text)
    return Example([words], label, spans, document)


def write_semeval(example: Example, number: int) -> str:
    words = [" ".join(word.split()) for word in example.texts[0]]
    for name, (start, end) in zip(("e1", "e2"), example.given, strict=True):
        words[start] = f"<{name}>{words[start]}"
        words[end - 1] += f"</{name}>"
    return f'{number}\t"{" ".join(words)}"\n{example.target}\nComment:\n'


class Nominals(Tokens):
    e1: Span
    e2: Span

    def read(self, label: str | None = None) -> Read:
        return [Example([self.tokens], label, [self.span(*self.e1), self.span(*self.e2)], self.document)]


class MarkedText(Layout):
    sentence: Annotated[Filled, Also("text")]

    def read(self, label: str | None = None) -> Read:
        return [marked(self.sentence, label, self.document)]


class Related(Nominals):
    label: Annotated[Label, Also("relation")]

    def read(self, label: str | None = None) -> Read:
        return super().read(self.label)


class RelatedText(MarkedText):
    label: Annotated[Label, Also("relation")]

    def read(self, label: str | None = None) -> Read:
        return super().read(self.label)
