"""Writes the sentences of one document about a small cast."""

from random import Random

from sample_world import lexicon
from sample_world.syntax import Draft, Event, Phrase, Thing, Word

_OBJECT_FORMS = {"she": "her", "he": "him", "it": "it"}


class Writer:
    def __init__(self, rng: Random) -> None:
        self._rng = rng
        kinds = [*lexicon.NOUNS] * 4
        nouns = {kind: rng.sample(choices, 4) for kind, choices in lexicon.NOUNS.items()}
        names = rng.sample(lexicon.NAMES, len(kinds))
        self.cast = [self._thing(n, kind, names[n], nouns[kind].pop()) for n, kind in enumerate(kinds)]
        self._draft = Draft()

    def _chance(self, probability: float) -> bool:
        return self._rng.random() < probability

    def _thing(self, number: int, kind: str, name: str, noun: str) -> Thing:
        pronoun = self._rng.choice(("she", "he")) if kind == "person" else "it"
        words = [name] if self._chance(0.7) else []
        if words and self._chance(0.6):
            if kind == "person":
                words.insert(0, self._rng.choice(lexicon.FIRST_NAMES[pronoun]))
            else:
                words.append(self._rng.choice(lexicon.NAME_ENDINGS[kind]))
        return Thing(number, kind, words, noun, pronoun)

    def sentence(self) -> Draft:
        self._draft = draft = Draft()
        forms = (
            self._active,
            self._passive,
            self._control,
            self._relative,
            self._coordinated,
            self._reported,
        )
        draft.words = self._rng.choices(forms, (4, 2, 1, 1, 1, 1))[0]()
        draft.words.append(Word(".", ".").under(next(word for word in draft.words if not word.head), "punct"))
        draft.words[0].form = draft.words[0].form[0].upper() + draft.words[0].form[1:]
        return draft

    def _mention(
        self, *kinds: str, preposition: str = "", subject: bool = False, pronoun: bool = True
    ) -> Phrase:
        used = [phrase.thing for phrase in self._draft.mentions]
        choices = [thing for thing in self.cast if thing.kind in kinds]
        choices = [thing for thing in choices if thing not in used] or choices
        thing = self._rng.choices(choices, [3 if each.mentioned else 1 for each in choices])[0]
        name = []
        if pronoun and thing.mentioned and thing.kind != "location" and self._chance(0.3):
            words = [Word(thing.pronoun if subject else _OBJECT_FORMS[thing.pronoun], "PRP")]
        elif thing.name and not (thing.mentioned and self._chance(0.2)):
            name = [Word(form, "NNP") for form in thing.name]
            words = [*(word.under(name[-1], "compound") for word in name[:-1]), name[-1]]
        else:
            noun = Word(thing.noun, "NN")
            adjective = [Word(self._rng.choice(lexicon.ADJECTIVES), "JJ").under(noun, "amod")]
            words = [Word("the", "DT").under(noun, "det"), *adjective * self._chance(0.3), noun]
        thing.mentioned = True
        case = [Word(preposition, "IN").under(words[-1], "case")] if preposition else []
        self._draft.mentions.append(Phrase([*case, *words], words[-1], thing, name, preposition))
        return self._draft.mentions[-1]

    def _agent(self, *, pronoun: bool = True) -> Phrase:
        return self._mention("person", "organisation", subject=True, pronoun=pronoun)

    def _event(self, verb: lexicon.Verb | None = None, pos: str = "VBD") -> Event:
        verb = verb or self._rng.choice(lexicon.VERBS)
        form = {"VB": verb.stem, "VBD": verb.past, "VBN": verb.participle}[pos]
        self._draft.events.append(Event(verb, Word(form, pos, verb.stem)))
        return self._draft.events[-1]

    def _fill(self, event: Event, role: str, phrase: Phrase, relation: str) -> list[Word]:
        event.roles[role] = phrase
        phrase.head.under(event.word, relation)
        return list(phrase.words)

    def _share(self, event: Event, agent: Phrase, relation: str) -> None:
        event.roles["ARG0"] = agent
        self._draft.extra_edges.append((event.word, agent.head, relation))

    def _predicate(self, event: Event) -> list[Word]:
        """An active verb and all that follows it."""
        theme = self._mention(*event.verb.theme)
        if theme.head.pos == "NN" and self._chance(0.15):
            # It reads just like a place of the event, so no model can be right every time.
            place = self._mention("location", preposition="in")
            place.head.under(theme.head, "nmod")
            theme.words += place.words
        return [event.word, *self._fill(event, "ARG1", theme, "obj"), *self._adjuncts(event)]

    def _adjuncts(self, event: Event) -> list[Word]:
        words = []
        if event.verb.third and self._chance(0.6):
            preposition, kind = event.verb.third
            words += self._fill(event, "ARG2", self._mention(kind, preposition=preposition), "obl")
        if self._chance(0.25):
            words += self._fill(event, "ARGM-LOC", self._mention("location", preposition="in"), "obl")
        if self._chance(0.35):
            preposition, form = self._rng.choice(lexicon.TIMES)
            time = Word(form, "NNP" if form.istitle() else "NN")
            phrase = Phrase(
                [Word(preposition, "IN").under(time, "case"), time], time, preposition=preposition
            )
            words += self._fill(event, "ARGM-TMP", phrase, "obl")
        return words

    def _adverb(self, event: Event, role: str, form: str) -> list[Word]:
        word = Word(form, "RB")
        return self._fill(event, role, Phrase([word], word), "advmod")

    def _active(self) -> list[Word]:
        negated = self._chance(0.15)
        event = self._event(pos="VB" if negated else "VBD")
        words = self._fill(event, "ARG0", self._agent(), "nsubj")
        if negated:
            event.happened = False
            words += [
                Word("did", "VBD", "do").under(event.word, "aux"),
                *self._adverb(event, "ARGM-NEG", "not"),
            ]
        elif self._chance(0.2):
            words += self._adverb(event, "ARGM-MNR", self._rng.choice(lexicon.MANNERS))
        return words + self._predicate(event)

    def _passive(self) -> list[Word]:
        event = self._event(pos="VBN")
        words = self._fill(event, "ARG1", self._mention(*event.verb.theme, subject=True), "nsubj:pass")
        words += [Word("was", "VBD", "be").under(event.word, "aux:pass"), event.word]
        words += self._fill(
            event, "ARG0", self._mention("person", "organisation", preposition="by"), "obl:agent"
        )
        return words + self._adjuncts(event)

    def _control(self) -> list[Word]:
        outer, inner = self._event(self._rng.choice(lexicon.CONTROL_VERBS)), self._event(pos="VB")
        words = self._fill(outer, "ARG0", self._agent(), "nsubj")
        self._share(inner, outer.roles["ARG0"], "nsubj:xsubj")
        inner.happened = None
        clause = Phrase([Word("to", "TO").under(inner.word, "mark"), *self._predicate(inner)], inner.word)
        return [*words, outer.word, *self._fill(outer, "ARG1", clause, "xcomp")]

    def _relative(self) -> list[Word]:
        inner, outer = self._event(), self._event()
        agent = self._agent(pronoun=False)
        who = Word("who" if agent.thing and agent.thing.kind == "person" else "which", "WP")
        self._share(inner, agent, "nsubj")
        inner.word.under(agent.head, "acl:relcl")
        before, after = (Word(",", ",").under(inner.word, "punct") for _ in range(2))
        clause = [
            before,
            *self._fill(inner, "R-ARG0", Phrase([who], who), "nsubj"),
            *self._predicate(inner),
            after,
        ]
        whole = Phrase([*agent.words, *clause], agent.head, agent.thing)
        return self._fill(outer, "ARG0", whole, "nsubj") + self._predicate(outer)

    def _coordinated(self) -> list[Word]:
        first, second = self._event(), self._event()
        words = self._fill(first, "ARG0", self._agent(), "nsubj") + self._predicate(first)
        self._share(second, first.roles["ARG0"], "nsubj")
        second.word.under(first.word, "conj")
        return [*words, Word("and", "CC").under(second.word, "cc"), *self._predicate(second)]

    def _reported(self) -> list[Word]:
        """`A , B said , sold C`: what was said is an argument in two pieces."""
        say, event = self._event(lexicon.SAY), self._event()
        event.happened = None
        subject = self._fill(event, "ARG0", self._agent(pronoun=False), "nsubj")
        speaker = self._fill(say, "ARG0", self._agent(), "nsubj")
        rest = self._predicate(event)
        say.word.under(event.word, "parataxis")
        say.roles |= {"ARG1": Phrase(subject, event.word), "C-ARG1": Phrase(rest, event.word)}
        before, after = (Word(",", ",").under(say.word, "punct") for _ in range(2))
        return [*subject, before, *speaker, say.word, after, *rest]
