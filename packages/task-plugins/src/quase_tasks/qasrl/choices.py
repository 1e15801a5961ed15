"""A question of the Bank's grammar as five choices, each of which is a classifier's.

The first is the question's frame, which decides LA, and so is chosen whole and not slot by slot.
The lists are sorted, and a stored model's weights are in their order.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from qasrl_core import BankTemplate, Inflections, Slots
from qasrl_core.slots import PREPOSITIONS, try_parse

IGNORED = -100

_VERB = Inflections("take", "takes", "taking", "took", "taken")  # any with five distinct forms
_SINGULAR = {"are": "is", "were": "was", "do": "does", "have": "has", "could": "can", "may": "might"}


class Frame(NamedTuple):
    wh: str
    subj: str
    obj: str
    is_passive: bool
    is_negated: bool


def _frame(slots: Slots) -> Frame:
    return Frame(slots.wh, slots.subj, slots.obj, slots.is_passive, slots.is_negated)


def _kind(prep: str) -> str:
    """The grammar treats all prepositions alike, but for `to`."""
    return prep and ("to" if prep.split()[-1] == "to" else "in")


def _grammar() -> tuple[dict[Frame, set[tuple[str, str]]], dict[Frame, set[tuple[str, str]]]]:
    """For each frame, its verb chains (AUX, TRG) and its tails (kind of PP, OBJ2)."""
    template = BankTemplate(_VERB)
    openings: list[tuple[str, ...]] = [()]
    for _ in range(Slots._fields.index("prep")):
        openings = [(*filled, value) for filled in openings for value in template.choices(*filled)]
    chains, tails = defaultdict(set), {}
    for filled in openings:
        slots = Slots(*filled)
        if slots.subj != "it":
            chains[frame := _frame(slots)].add((slots.aux, slots.verb))
            if frame not in tails:
                tails[frame] = {(p, obj2) for p in ("", "to", "in") for obj2 in template.choices(*filled, p)}
    return chains, tails


_CHAINS_OF, _TAILS_OF = _grammar()
FRAMES = sorted(_CHAINS_OF)
CHAINS, TAILS = (sorted(set().union(*each.values())) for each in (_CHAINS_OF, _TAILS_OF))
WORDS = ["", *PREPOSITIONS]
"""Of PP, which has up to two."""
SIZES = [len(each) for each in (CHAINS, TAILS, WORDS, WORDS)]
ALLOWED_CHAINS = [[chain in _CHAINS_OF[frame] for chain in CHAINS] for frame in FRAMES]
ALLOWED_TAILS = [[tail in _TAILS_OF[frame] for tail in TAILS] for frame in FRAMES]


@lru_cache(maxsize=2**16)
def choices_of(question: str) -> tuple[int, ...]:
    """Frame, chain, tail, and PP's two words. What lies outside the grammar is not trained on."""
    if not (slots := try_parse(question)):
        return (IGNORED,) * (1 + len(SIZES))
    chain = (_SINGULAR.get(slots.aux, slots.aux), slots.about(_VERB).verb)
    first, _, second = slots.prep.partition(" ")
    wanted = (_frame(slots), chain, (_kind(slots.prep), slots.obj2), first or None, first and second)
    among: Sequence[Sequence[object]] = (FRAMES, CHAINS, TAILS, WORDS, WORDS if first else ())
    return tuple(each.index(one) if one in each else IGNORED for one, each in zip(wanted, among, strict=True))


def question_of(
    chosen: Sequence[int], words: Sequence[Sequence[float]], verb: Inflections, prepositions: Sequence[str]
) -> str:
    """`chosen` is frame, chain and tail; `words` scores PP's two words, of which the best candidate wins."""
    frame, (aux, form), (kind, obj2) = FRAMES[chosen[0]], CHAINS[chosen[1]], TAILS[chosen[2]]

    def score(prep: str) -> float:
        first, _, second = prep.partition(" ")
        return words[0][WORDS.index(first)] + words[1][WORDS.index(second)]

    prep = max((each for each in prepositions if _kind(each) == kind), key=score, default="")
    return str(Slots(frame.wh, aux, frame.subj, form, frame.obj, prep, obj2).about(verb))
