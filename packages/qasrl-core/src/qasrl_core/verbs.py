"""A verb's five forms, from LemmInflect."""

from functools import lru_cache
from typing import NamedTuple

_TAGS = ("VB", "VBZ", "VBG", "VBD", "VBN")
_NOMINAL = ("ization", "ication", "ation", "ition", "ion", "ment", "ance", "ence", "ure", "al", "er", "y")
_VERBAL = ("", "e", "ate", "ize", "y")


class Inflections(NamedTuple):
    stem: str
    present_singular_3rd: str
    present_participle: str
    past: str
    past_participle: str


@lru_cache(maxsize=2**14)
def inflect(word: str) -> Inflections:
    """The forms of the verb that `word` is a form of, or that a noun such as `removal` is made from."""
    from lemminflect import getAllLemmas, getInflection, getLemma

    word = word.lower()
    prefix, hyphen, rest = word.partition("-")
    if prefix and rest.isalpha() and not getAllLemmas(word, "VERB"):
        return Inflections(*(prefix + hyphen + form for form in inflect(rest)))
    known = (lemma for each in (word, *_roots(word)) for lemma in getAllLemmas(each, "VERB").get("VERB", ()))
    stem = next(known, None) or next(filter(None, getLemma(word, "VERB")), word)
    choices = [getInflection(stem, tag) or (stem,) for tag in _TAGS]
    return Inflections(*(word if word in forms else forms[0] for forms in choices))


def _roots(noun: str) -> list[str]:
    noun = noun.removesuffix("s")
    roots = (noun.removesuffix(ending) for ending in _NOMINAL if noun.endswith(ending))
    return [root + ending for root in roots for ending in _VERBAL if root]
