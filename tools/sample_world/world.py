"""The finished documents. Spans are `[start, end)` over a sentence's words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from quase_harness.data import word_spans
from sample_world import questions
from sample_world.grammar import Writer
from sample_world.syntax import Draft, Event, Thing, Word

Span = tuple[int, int]

SIZES = {
    "train": 40,
    "dev": 16,
    "test": 30,
    "qa-train": 40,
    "qa-dev": 8,
    **dict.fromkeys(("large-qasrl", "qasrl-2015", "qasrl-gs", "squad", "newsqa", "custom"), 16),
    "qanom": 30,
    "qa-re": 40,
    "triviaqa": 9,
}
"""Documents in each part: the tasks' three, QAMR's two, and one for each other source."""


@dataclass
class Frame:
    predicate: int
    roles: list[tuple[int, int, str]]
    """PropBank's, with `V`."""
    qasrl: list[tuple[list[str], Span]]
    """The seven slots, and the answer."""


@dataclass
class Sentence:
    words: list[str]
    lemmas: list[str]
    pos: list[str]
    tree: list[tuple[int, str]]
    """Each word's head, -1 for the root, and its relation."""
    graph: list[tuple[int, int, str]]
    """Head, dependent, label: the tree and the subjects that clauses share."""
    entities: list[tuple[int, int, str]]
    mentions: list[tuple[int, int, int]]
    """With the number of the thing meant, which holds throughout the document."""
    frames: list[Frame]
    relations: list[tuple[Span, Span, str]]
    amr: list[tuple[int, str, int]]
    """Edges between concepts, each of which is the lemma of the word that it is aligned to."""
    questions: list[tuple[str, Span]]
    """Free-form, as in QAMR; over a whole document, reading comprehension."""
    relation_questions: list[tuple[str, str, str, Span | None]]
    """As in QA-RE: relation, template, subject, and the answer if there is one."""
    hypotheses: list[tuple[str, str]]

    @property
    def text(self) -> str:
        return " ".join(self.words)

    def phrase(self, span: Span) -> str:
        return " ".join(self.words[slice(*span)])


@dataclass
class Document:
    name: str
    sentences: list[Sentence]

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    def questions(self) -> Iterator[tuple[str, int, int]]:
        """Each with the characters of its answer in `text`."""
        offset = 0
        for sentence in self.sentences:
            words = word_spans(sentence.words)
            for question, (start, end) in sentence.questions:
                yield question, offset + words[start][0], offset + words[end - 1][1]
            offset += len(sentence.text) + 1


def documents(part: str) -> list[Document]:
    result = []
    for number in range(SIZES[part]):
        rng = Random(name := f"{part}-{number}")
        writer = Writer(rng)
        result.append(
            Document(name, [_finish(writer.sentence(), writer.cast, rng) for _ in range(rng.randint(4, 6))])
        )
    return result


def numbered(part: Iterable[Document]) -> Iterator[tuple[str, Sentence]]:
    """Each sentence with an id like those of the QA-SRL Bank."""
    for document in part:
        for number, sentence in enumerate(document.sentences):
            yield f"sample:{document.name}:0:{number}", sentence


def _finish(draft: Draft, cast: list[Thing], rng: Random) -> Sentence:
    at = {word: position for position, word in enumerate(draft.words)}

    def span(words: Sequence[Word]) -> Span:
        return at[words[0]], at[words[-1]] + 1

    def asked(event: Event, *, placeholders: bool) -> list[tuple[list[str], Span]]:
        return [
            (questions.slots(event, role, placeholders=placeholders), span(phrase.bare))
            for role, phrase in event.roles.items()
            if role in questions.ASKED_ROLES
        ]

    def frame(event: Event) -> Frame:
        roles = [(*span(phrase.words), role) for role, phrase in event.roles.items()]
        return Frame(
            at[event.word], sorted([*roles, (*span([event.word]), "V")]), asked(event, placeholders=True)
        )

    tree = [(at[word.head] if word.head else -1, word.relation) for word in draft.words]
    deeds = [(event, event.roles["ARG0"], event.roles["ARG1"]) for event in draft.events if event.verb.theme]
    return Sentence(
        words=[word.form for word in draft.words],
        lemmas=[
            word.lemma or (word.form if word.pos == "NNP" else word.form.lower()) for word in draft.words
        ],
        pos=[word.pos for word in draft.words],
        tree=tree,
        graph=[(head, word, label) for word, (head, label) in enumerate(tree)]
        + [(at[head], at[word], label) for head, word, label in draft.extra_edges],
        entities=sorted(
            (*span(each.name), each.thing.kind) for each in draft.mentions if each.thing and each.name
        ),
        mentions=sorted((*span(each.bare), each.thing.number) for each in draft.mentions if each.thing),
        frames=sorted(map(frame, draft.events), key=lambda each: each.predicate),
        relations=[(span([a.head]), span([b.head]), event.verb.relation) for event, a, b in deeds],
        amr=[
            (at[event.word], _AMR_ROLES[role], at[phrase.head])
            for event in draft.events
            for role, phrase in event.roles.items()
            if role in _AMR_ROLES
        ],
        questions=[
            (questions.render(slots), answer)
            for event in draft.events
            for slots, answer in asked(event, placeholders=False)
        ],
        relation_questions=[
            (
                event.verb.stem,
                f"What did XXX {event.verb.stem}?",
                a.text,
                span(b.bare) if event.happened else None,
            )
            for event, a, b in deeds
        ],
        hypotheses=[each for event, _, _ in deeds for each in questions.hypotheses(event, cast, rng)],
    )


_AMR_ROLES = {
    "ARG0": ":ARG0",
    "ARG1": ":ARG1",
    "ARG2": ":ARG2",
    "ARGM-LOC": ":location",
    "ARGM-TMP": ":time",
    "ARGM-MNR": ":manner",
    "ARGM-NEG": ":polarity",
}
