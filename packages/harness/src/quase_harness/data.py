"""What readers produce: QA contexts, task examples, and an account of everything else in the file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

Text = str | Sequence[str]
"""Raw text, whose words are separated by white space, or a list of words."""

Input = Sequence[Text]
"""What an encoder reads at once: one text (a sentence or a document) or a pair."""

LONGEST_TEXT = 2_000_000
"""In characters: about 20 times a long Wikipedia page."""


def joined(text: Text) -> str:
    """The string that character offsets into `text` refer to."""
    return text if isinstance(text, str) else " ".join(text)


def word_spans(text: Text) -> list[tuple[int, int]]:
    """The characters `[start, end)` of each word in `joined(text)`."""
    if isinstance(text, str):
        return [match.span() for match in re.finditer(r"\S+", text)]
    ends = accumulate(len(word) + 1 for word in text)
    return [(end - 1 - len(word), end - 1) for word, end in zip(text, ends, strict=True)]


def length(texts: Input) -> int:
    """The number of words in an input."""
    return sum(len(text.split() if isinstance(text, str) else text) for text in texts)


def checked_text(text: str) -> str:
    """Raises `ValueError` if it is past the limit, or holds half a character, as JSON can."""
    if len(text) > LONGEST_TEXT:
        raise ValueError(
            f"the text that begins {text[:40]!r} has {len(text):,} characters, and the limit is "
            f"{LONGEST_TEXT:,}; cut it into parts"
        )
    text.encode()
    return text


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    answers: Sequence[tuple[int, int]]
    """Character spans `[start, end)` of the context; none if the question is unanswerable.

    Training uses the first, scoring the best.
    """


@dataclass(frozen=True, slots=True)
class Context:
    """A sentence or paragraph with its questions.

    A reader may give it in pieces: those with the same text, id and split are merged.
    """

    text: str
    questions: Sequence[Question]
    document: str = ""
    """Contexts of one document stay in one split. Empty means a document of its own."""
    id: str = ""
    split: str = ""
    """`train`, `dev` or `test`, where one file holds several splits."""


@dataclass(frozen=True, slots=True)
class Example:
    """One item of a target task: a sentence, a pair or a document."""

    texts: Input
    target: Any = None
    """The gold annotation, as JSON data. It is hidden from a model that predicts."""
    given: Any = None
    """JSON data that a model may always see, such as the positions of the predicates."""
    document: str = ""
    """Examples of one document stay in one split and are resampled together."""
    split: str = ""
    """`train`, `dev` or `test`, where one file holds several splits."""


@dataclass(frozen=True, slots=True)
class Skipped:
    """Stands for one question or item that the format marks as unusable, or whose answer is not found."""

    reason: str
    where: str = ""
    """Its line or id."""


@dataclass(frozen=True, slots=True)
class Changed:
    """Stands for one annotation that a reader's documented rule altered."""

    reason: str


@dataclass(frozen=True, slots=True)
class Counted:
    """Adds to one of the format's own counts, such as that of verbs, which `inspect` shows."""

    name: str
    count: int = 1


Remark = Skipped | Changed | Counted
