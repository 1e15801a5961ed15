"""Raw English text as the words and sentences that the corpora have."""

import re
from collections.abc import Iterator

_LETTER = r"[\w\u0300-\u036f]"
_WORD = re.compile(
    rf"""https?://\S*[^\s.,;:!?)"'] | [\w.+-]{{1,64}}@\w+(?:[.-]\w+)+ | [@\#]\w+
    | (?:[A-Za-z]\.){{2,}} | (?:Mrs?|Ms|Dr|Prof|St|Jr|Sr|Inc|Ltd|Corp|vs|[A-HJ-Z])\.(?=\s)
    | \d+(?:[.,:]\d+)+
    | {_LETTER}+?(?=n['\u2019]t\b) | n['\u2019]t\b | (?<=\w)['\u2019](?:s|re|ve|ll|d|m)\b
    | {_LETTER}+(?:-{_LETTER}+)* | \.{{2,}} | --+ | \S""",
    re.VERBOSE,
)
_MARK = re.compile(r"(</?e[12]>)")
_ENDS, _CLOSERS = (".", "!", "?"), ('"', "\u201d", "\u2019", ")")


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def sentences(text: str) -> Iterator[list[str]]:
    """A sentence ends with its line, or at a stop followed by a space and no lower-case letter."""
    for line in text.splitlines():
        sentence: list[str] = []
        stopped, end = False, 0
        for match in _WORD.finditer(line):
            word = match[0]
            if stopped and match.start() > end and not word[0].islower():
                yield sentence
                sentence = []
            sentence.append(word)
            stopped, end = word in _ENDS or (stopped and word in _CLOSERS), match.end()
        if sentence:
            yield sentence


def marked_pair(text: str) -> tuple[list[str], list[tuple[int, int]]]:
    """The words, and the spans between `<e1>` and `</e1>` and between `<e2>` and `</e2>`."""
    found: list[str] = []
    marks: dict[str, list[int]] = {mark: [] for mark in ("<e1>", "</e1>", "<e2>", "</e2>")}
    for part in _MARK.split(text):
        if part in marks:
            marks[part].append(len(found))
        else:
            found += words(part)
    match list(marks.values()):
        case [[a], [b], [c], [d]] if a < b and c < d:
            return found, [(a, b), (c, d)]
    raise ValueError("the text must mark one <e1>first</e1> and one <e2>second</e2> phrase")


def one_text(second: str | None) -> None:
    if second is not None:
        raise ValueError("this task reads a single text; leave out --question")
