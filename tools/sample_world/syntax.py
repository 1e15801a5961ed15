"""Things, words and events while a sentence is being built. Words get their positions at the end."""

from dataclasses import dataclass, field

from sample_world.lexicon import Verb


@dataclass(eq=False)
class Thing:
    number: int
    kind: str
    name: list[str]
    """Empty for a thing that is only ever described."""
    noun: str
    pronoun: str
    mentioned: bool = False

    @property
    def label(self) -> str:
        return " ".join(self.name) or f"the {self.noun}"


@dataclass(eq=False)
class Word:
    form: str
    pos: str
    lemma: str = ""
    head: Word | None = None
    relation: str = "root"

    def under(self, head: Word, relation: str) -> Word:
        self.head, self.relation = head, relation
        return self


@dataclass(eq=False)
class Phrase:
    words: list[Word]
    head: Word
    thing: Thing | None = None
    name: list[Word] = field(default_factory=list)
    preposition: str = ""

    @property
    def bare(self) -> list[Word]:
        """Without the preposition."""
        return self.words[bool(self.preposition) :]

    @property
    def text(self) -> str:
        return self.thing.label if self.thing else " ".join(word.form for word in self.words)


@dataclass(eq=False)
class Event:
    verb: Verb
    word: Word
    roles: dict[str, Phrase] = field(default_factory=dict)
    happened: bool | None = True
    """None for what is only hoped for, refused or reported."""


@dataclass
class Draft:
    words: list[Word] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    mentions: list[Phrase] = field(default_factory=list)
    extra_edges: list[tuple[Word, Word, str]] = field(default_factory=list)
    """Head, dependent and label of the edges that make the tree a graph."""
