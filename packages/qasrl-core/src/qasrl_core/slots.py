"""A question's seven slots: their vocabulary, and the way from text to slots and back."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, Self

from qasrl_core.verbs import Inflections

CORE_WH = ("who", "what")
WH = (*CORE_WH, "when", "where", "why", "how", "how much", "how long")
PLACEHOLDERS = ("someone", "something")

BE, DO, HAVE = ("is", "are", "was", "were"), ("does", "do", "did"), ("has", "have", "had")
MODALS = ("can", "could", "may", "might", "will", "would", "should", "must")
_IRREGULAR = {"can": "can't", "will": "won't", "may": "may not", "might": "might not"}
NEGATIONS = {aux: _IRREGULAR.get(aux, f"{aux}n't") for aux in (*BE, *DO, *HAVE, *MODALS)}
_PLAIN = {negated: aux for aux, negated in NEGATIONS.items()}

_ALSO_VERBS = ("down", "given", "near", "pace", "round", "till", "times")
_NEVER_VERBS = """aboard about above across afore after against ahead along alongside amid amidst among
    amongst around as aside astride at atop before behind below beneath beside besides between beyond by
    despite during except for from in inside into next of off on onto opposite out outside over per since
    than through throughout to toward towards under underneath until unto up upon versus via with within
    without""".split()  # noqa: SIM905
PREPOSITIONS = tuple(sorted((*_ALSO_VERBS, *_NEVER_VERBS)))

GAPPED = ("do", "doing", "be", "being")
"""In OBJ2, these leave a place for what the question asks."""
OBJ2 = (*PLACEHOLDERS, "somewhere", *GAPPED, *(f"{verb} something" for verb in GAPPED))


class OutsideTemplate(ValueError):
    """Says why a question is not one of the template's."""


def _any(words: Iterable[str]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


_QUESTION = re.compile(
    rf"""({_any(WH)})(?: ({_any([*NEGATIONS, *_PLAIN])}))?(?: (it|{_any(PLACEHOLDERS)}))?"""
    rf""" ((?:not )?(?:(?:have been|been|being|be|have) )?"""
    rf"""(?!(?:{_any([*_NEVER_VERBS, *PLACEHOLDERS, "somewhere", "not"])})(?: |$))\S+)"""
    rf"""(?: ({_any(PLACEHOLDERS)}))?(?: ((?:{_any(PREPOSITIONS)})(?: (?:{_any(PREPOSITIONS)}))?))?"""
    rf"""(?: ({_any(OBJ2)}))?"""
)


class Slots(NamedTuple):
    """WH, AUX, SBJ, TRG, OBJ1, PP and OBJ2, under the Bank's names. An empty slot is an empty string."""

    wh: str
    aux: str = ""
    subj: str = ""
    verb: str = ""
    obj: str = ""
    prep: str = ""
    obj2: str = ""

    def __str__(self) -> str:
        return render(self)

    @property
    def plain_aux(self) -> str:
        return _PLAIN.get(self.aux, self.aux)

    @property
    def prefix(self) -> str:
        """What stands in the verb's slot before the verb, such as `have been`."""
        return self.verb.rpartition(" ")[0]

    @property
    def is_negated(self) -> bool:
        return self.aux in _PLAIN or self.verb.startswith("not ")

    @property
    def is_passive(self) -> bool:
        after_be = self.prefix.endswith(("be", "been", "being")) or self.plain_aux in BE
        return after_be and not self.verb.endswith("ing")

    @property
    def form(self) -> str:
        """The field of `Inflections` that the words before the verb call for."""
        if self.prefix not in ("", "not") or self.plain_aux in (*BE, *HAVE):
            return "present_participle" if self.verb.endswith("ing") else "past_participle"
        if self.aux:
            return "stem"
        return "present_singular_3rd" if self.verb.endswith("s") else "past"

    def about(self, verb: Inflections) -> Self:
        """The same question about another verb."""
        return self._replace(verb=f"{self.prefix} {getattr(verb, self.form)}".strip())


def render(slots: Iterable[str]) -> str:
    """Also of a file's slots, where `_` is empty and `n't` is a word."""
    words = " ".join(slot for slot in slots if slot not in ("", "_", "?")).replace(" n't", "n't")
    return f"{words[:1].upper()}{words[1:]}?"


def normalised(text: str) -> str:
    return " ".join(text.lower().replace("\u2019", "'").replace("?", " ").split()).replace(" n't", "n't")


@lru_cache(maxsize=2**16)
def parse(question: str) -> Slots:
    """The slots of a question in either release's vocabulary. A `Template` says whether they go together.

    A lone placeholder after the verb is OBJ1, `do` or `doing` belongs to OBJ2, and `not` to a verb after it.
    """
    if not (found := _QUESTION.fullmatch(normalised(question))):
        raise OutsideTemplate("it does not read WH AUX SBJ TRG OBJ1 PP OBJ2")
    slots = Slots(*found.groups(""))
    if slots.aux.endswith(" not") and not slots.subj:
        return slots._replace(aux=slots.plain_aux, verb=f"not {slots.verb}")
    return slots


def try_parse(question: str) -> Slots | None:
    try:
        return parse(question)
    except OutsideTemplate:
        return None


def wh_of(question: str) -> str:
    """Also of a question outside the template."""
    text = f"{normalised(question)} "
    return next((wh for wh in reversed(WH) if text.startswith(f"{wh} ")), "other")
