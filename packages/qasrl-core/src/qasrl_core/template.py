"""The questions that may be asked about one verb of one sentence."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from qasrl_core.slots import (
    BE,
    CORE_WH,
    DO,
    HAVE,
    NEGATIONS,
    OBJ2,
    PLACEHOLDERS,
    PREPOSITIONS,
    WH,
    OutsideTemplate,
    Slots,
    normalised,
    parse,
)
from qasrl_core.verbs import Inflections, inflect

_NAMES = ("WH", "AUX", "SBJ", "TRG", "OBJ1", "PP", "OBJ2")
_OPTIONAL = ("", *PLACEHOLDERS)


class Template:
    """That of He et al. 2015. Slots are chosen independently, so it admits ungrammatical questions."""

    frequent_prepositions: Sequence[str] = ("by", "to", "for", "with", "about")

    def __init__(self, verb: str | Inflections, sentence: Sequence[str] = ()) -> None:
        self.verb = inflect(verb) if isinstance(verb, str) else verb
        self.prepositions = self.prepositions_for(sentence)

    @classmethod
    def prepositions_for(cls, sentence: Sequence[str]) -> list[str]:
        """The frequent ones, those of the sentence, and its adjacent pairs of them."""
        words = [word if word in PREPOSITIONS else "" for word in map(str.lower, sentence)]
        pairs = (f"{first} {second}" for first, second in pairwise(words) if first and second)
        return list(dict.fromkeys([*cls.frequent_prepositions, *filter(None, words), *pairs]))

    def choices(self, *filled: str) -> list[str]:
        """The values of the slot after `filled`, each of which leads to some question."""
        slots = (self._wh, self._aux, self._subj, self._verb, self._obj, self._prep, self._obj2)
        return list(dict.fromkeys(slots[len(filled)](Slots(*filled or ("",)))))

    def validate(self, question: str | Slots) -> Slots:
        """Raises `OutsideTemplate`, naming the first slot that does not fit."""
        slots = parse(question) if isinstance(question, str) else question
        for at, (name, value) in enumerate(zip(_NAMES, slots, strict=True)):
            if value not in self.choices(*slots[:at]):
                raise OutsideTemplate(f"{name} cannot be {repr(value) if value else 'empty'} here")
        return slots

    def complete(self, typed: str) -> list[str]:
        """Each way to finish the slot being typed, or to add the next one or the question mark."""
        wanted = f"{normalised(typed)} " if typed[-1:].isspace() else normalised(typed)
        found = dict.fromkeys(self._beyond(wanted.lstrip(), ()))
        return [text[:1].upper() + text[1:] for text in found]

    def _beyond(self, wanted: str, filled: tuple[str, ...]) -> Iterator[str]:
        text = " ".join(filter(None, filled))
        if len(text) > len(wanted):
            yield from [text] * text.startswith(wanted)
        elif not text or f"{wanted} ".startswith(f"{text} "):
            if len(filled) == len(_NAMES):
                yield from [f"{text}?"] * (text == wanted.rstrip())
            else:
                for value in self.choices(*filled):
                    yield from self._beyond(wanted, (*filled, value))

    def _wh(self, slots: Slots) -> Sequence[str]:
        return [wh for wh in WH if wh != "how long"]

    def _aux(self, slots: Slots) -> Sequence[str]:
        return ["", *NEGATIONS, *NEGATIONS.values()]

    def _subj(self, slots: Slots) -> Sequence[str]:
        return PLACEHOLDERS if slots.aux.endswith(" not") else _OPTIONAL

    def _verb(self, slots: Slots) -> Sequence[str]:
        forms = [
            *self.verb,
            *self._participles("be", "been", "have been"),
            *(f"{prefix} {self.verb.past_participle}" for prefix in ("being", "have")),
        ]
        return forms + [f"not {form}" for form in forms if slots.aux in ("may", "might") and not slots.subj]

    def _obj(self, slots: Slots) -> Sequence[str]:
        return _OPTIONAL

    def _prep(self, slots: Slots) -> Sequence[str]:
        return ["", *self.prepositions]

    def _obj2(self, slots: Slots) -> Sequence[str]:
        return ["", *(each for each in OBJ2 if slots.obj or slots.prep or each not in PLACEHOLDERS)]

    def _participles(self, *prefixes: str) -> list[str]:
        forms = (self.verb.present_participle, self.verb.past_participle)
        return [f"{prefix} {form}".strip() for prefix in prefixes for form in forms]


class BankTemplate(Template):
    """That of the QA-SRL Bank 2.0 (FitzGerald et al. 2018), which admits only grammatical questions."""

    frequent_prepositions = ("by", "for", "with", "in", "from", "to", "as")
    _AUXILIARIES = ("is", "was", "does", "did", "has", "had", "can", "will", "would", "should")

    def _wh(self, slots: Slots) -> Sequence[str]:
        return WH

    def _aux(self, slots: Slots) -> Sequence[str]:
        negated = (NEGATIONS[aux] for aux in self._AUXILIARIES)
        return [*[""] * (slots.wh in CORE_WH), *self._AUXILIARIES, "might", *negated]

    def _subj(self, slots: Slots) -> Sequence[str]:
        if not slots.aux:
            return [""]
        # Only who and what can ask for the subject, and then `do` is needed only to carry a negation.
        return [*[""] * (slots.wh in CORE_WH and slots.aux not in DO), *PLACEHOLDERS, "it"]

    def _verb(self, slots: Slots) -> Sequence[str]:
        verb, aux = self.verb, slots.plain_aux
        if not aux:
            return [verb.present_singular_3rd, verb.past]
        if aux in DO:
            return [verb.stem]
        if aux in BE:
            return [*self._participles(""), f"being {verb.past_participle}"]
        if aux in HAVE:
            return [verb.past_participle, *self._participles("been")]
        forms = [verb.stem, f"have {verb.past_participle}", *self._participles("be", "have been")]
        return forms + [f"not {form}" for form in forms if aux == "might"]

    def _obj2(self, slots: Slots) -> Sequence[str]:
        after_to = slots.prep.rpartition(" ")[2] == "to"
        verbs = ["do"] if after_to else ["doing"] if slots.prep else ["do", "doing"]
        nouns = [*(PLACEHOLDERS if slots.obj or slots.prep else ()), *["somewhere"] * (not slots.prep)]
        # Once the subject is there, who and what need a gap after the verb.
        gaps = verbs if slots.wh in CORE_WH and slots.subj else []
        filled = [] if gaps and slots.obj else [*nouns, *(f"{verb} something" for verb in verbs)]
        return ["", *gaps, *filled]
