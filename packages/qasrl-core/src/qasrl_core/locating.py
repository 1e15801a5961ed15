"""The one rule that finds an answer without offsets in its context."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

Span = tuple[int, int]

_ALIKE = {"Pi": "'", "Pf": "'", "Pd": "-"}  # by Unicode category: quotes and dashes
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")


class _Folding(dict[int, str]):
    """For `str.translate`: drops case, accents, spacing, and the style of quotes and dashes."""

    def __missing__(self, code: int) -> str:
        parts = ((part, unicodedata.category(part)) for part in unicodedata.normalize("NFKD", chr(code)))
        self[code] = "".join(
            "'" if part in '"`' else _ALIKE.get(category, part.casefold())
            for part, category in parts
            if not (part.isspace() or category == "Cf" or "\u0300" <= part <= "\u036f")
        )
        return self[code]


_FOLDING = _Folding()


@dataclass(frozen=True)
class Found:
    span: Span
    whole_words: bool
    alone: bool
    """There was no other place that was as good."""


class Locator:
    def __init__(self, text: str) -> None:
        self.text = text

    def find(self, answer: str, near: int = 0) -> Found | None:
        """Whole words as typed, else whole words loosely, else part of a word as typed.

        Among several such places, the one nearest the character `near` wins.
        """
        exact = list(_occurrences(self.text, answer))
        whole = list(filter(self._is_whole, exact)) or list(filter(self._is_whole, self._loose(answer)))
        if not (spans := whole or exact):
            return None
        return Found(
            min(spans, key=lambda span: max(span[0] - near, near - span[1])), bool(whole), len(spans) == 1
        )

    def _loose(self, answer: str) -> Iterator[Span]:
        for first, after in _occurrences(self._folded, answer.translate(_FOLDING)):
            end = self._origins[after - 1] + 1
            while end < len(self.text) and unicodedata.combining(self.text[end]):
                end += 1
            yield self._origins[first], end

    @cached_property
    def _folded(self) -> str:
        return self.text.translate(_FOLDING)

    @cached_property
    def _origins(self) -> list[int]:
        return [at for at, character in enumerate(self.text) for _ in _FOLDING[ord(character)]]

    def _is_whole(self, span: Span) -> bool:
        start, end = span
        return not (
            (start and _in_word(self.text[start - 1 : start + 1])) or _in_word(self.text[end - 1 : end + 1])
        )


def _occurrences(text: str, part: str) -> Iterator[Span]:
    start = -1
    while part and (start := text.find(part, start + 1)) >= 0:
        yield start, start + len(part)


@lru_cache(maxsize=2**16)
def _in_word(pair: str) -> bool:
    """Whether two characters belong to one word. In a script without spaces, a word may end anywhere."""
    return len(pair) == 2 and all(
        (each.isalnum() or unicodedata.combining(each))
        and not unicodedata.name(each, "").startswith(_UNSPACED)
        for each in pair
    )
