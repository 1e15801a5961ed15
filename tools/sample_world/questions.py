"""Questions and hypotheses about an event."""

from collections.abc import Iterator
from random import Random

from sample_world import lexicon
from sample_world.syntax import Event, Phrase, Thing

_ADVERBIAL = {"ARGM-LOC": "where", "ARGM-TMP": "when", "ARGM-MNR": "how"}
ASKED_ROLES = ("ARG0", "ARG1", "ARG2", *_ADVERBIAL)


def _is_person(phrase: Phrase) -> bool:
    return phrase.thing is not None and phrase.thing.kind == "person"


def slots(event: Event, role: str, *, placeholders: bool) -> list[str]:
    """wh, aux, subj, verb, obj, prep, obj2. QA-SRL has placeholders where QAMR has the things themselves."""

    def say(other: str) -> str:
        phrase = event.roles[other]
        return (
            ("someone" if _is_person(phrase) else "something")
            if placeholders or not phrase.thing
            else phrase.text
        )

    asked, did = event.roles[role], "didn't" if event.happened is False else "did"
    wh = _ADVERBIAL.get(role, "who" if _is_person(asked) else "what")
    if role == "ARG0":
        aux, verb = (did, event.verb.stem) if event.happened is False else ("_", event.verb.past)
        return [wh, aux, "_", verb, say("ARG1"), "_", "_"]
    theme = "_" if role == "ARG1" else say("ARG1")
    return [wh, did, say("ARG0"), event.verb.stem, theme, asked.preposition if role == "ARG2" else "_", "_"]


def render(filled: list[str]) -> str:
    text = " ".join(slot for slot in filled if slot != "_")
    return f"{text[0].upper()}{text[1:]}?"


def hypotheses(event: Event, cast: list[Thing], rng: Random) -> Iterator[tuple[str, str]]:
    """Each with its label. Negation turns up under every label, so it is no shortcut."""
    agent, theme = event.roles["ARG0"], event.roles["ARG1"]
    if not (event.verb.theme and all(phrase.head.pos != "PRP" for phrase in (agent, theme))):
        return
    subject, thing = (
        f"the {phrase.head.form.lower()}" if phrase.head.pos == "NN" else phrase.text
        for phrase in (agent, theme)
    )

    def claim(verb: lexicon.Verb, what: str, true: bool) -> str:
        if rng.random() < 0.3:
            text = f"{what} was {'' if true else 'not '}{verb.participle} by {subject} ."
        else:
            text = f"{subject} {verb.past if true else f'did not {verb.stem}'} {what} ."
        return text[0].upper() + text[1:]

    for true in (True, False):
        label = (
            "neutral"
            if event.happened is None
            else "entailment"
            if true == event.happened
            else "contradiction"
        )
        yield claim(event.verb, thing, true), label
    stranger = rng.choice([each for each in cast if not each.mentioned] or [None])
    if stranger:
        yield claim(event.verb, stranger.label, rng.random() < 0.5), "neutral"
