"""Recognises a task's text inside QA data, however either is tokenised, cased or escaped."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate

from quase_harness.data import Text, joined

_WORD = re.compile(r"-[lr][rsc]b-|([^\W_]+)")  # Treebank's -LRB- and the like are brackets, not words
_SHORTEST = 25  # a text with fewer letters and digits than this turns up inside others by chance
_RUN = 60  # about thirteen words


def squeezed(text: str) -> str:
    """The letters and digits of `text`."""
    return "".join(_WORD.findall(text.casefold()))


def key_of(*texts: Text) -> tuple[str, ...]:
    """Equal for the same item in two files."""
    return tuple(squeezed(joined(text)) for text in texts)


def _runs(text: str) -> Iterator[str]:
    """The letters and digits that follow the start of each word."""
    words = _WORD.findall(text.casefold())
    whole = "".join(words)
    return (whole[start : start + _RUN] for start in accumulate(map(len, words), initial=0))


class HeldOutText:
    """`text in held_out` if it equals one of the texts, holds or lies inside one, or shares a long run."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._whole: set[str] = set()
        self._runs: defaultdict[str, set[str]] = defaultdict(set)  # by their opening
        for text in texts:
            self._whole.add(squeezed(text))
            for run in _runs(text):
                if len(run) >= _SHORTEST:
                    self._runs[run[:_SHORTEST]].add(run)

    def __contains__(self, text: str) -> bool:
        whole = squeezed(text)
        if whole in self._whole or any(
            held.startswith(whole) for held in self._runs.get(whole[:_SHORTEST], ())
        ):
            return True
        return any(
            run.startswith(held) and (len(held) == _RUN or held in self._whole)
            for run in _runs(text)
            for held in self._runs.get(run[:_SHORTEST], ())
        )
