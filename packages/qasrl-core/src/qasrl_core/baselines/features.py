"""Table 10: indicator features from a sentence's k best parses."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from qasrl_core.annotation import Predicate, Sentence
from qasrl_core.role_mapping import Label
from qasrl_core.slots import PREPOSITIONS
from qasrl_core.trees import ROOT, Tree
from qasrl_core.verbs import Inflections

_PASSIVE = ("aux:pass", "auxpass", "nsubj:pass", "nsubjpass")


def views(label: Label) -> list[str]:
    """Each feature is conjoined with each of these."""
    role = label.role
    return [f"role {role.name}", f"full {role}", f"prep {role.prep}", f"value {label.value}", f"all {label}"]


@dataclass(frozen=True)
class ParsedVerb:
    sentence: Sentence
    predicate: Predicate
    trees: Sequence[Tree]

    @cached_property
    def words(self) -> list[str]:
        return [*map(str.lower, self.sentence.tokens), "ROOT"]

    @cached_property
    def forms(self) -> Inflections:
        return self.sentence.inflections(self.predicate)

    @cached_property
    def is_passive(self) -> bool:
        best = self.trees[0]
        return any(best.relations[child] in _PASSIVE for child in best.children[self.predicate.index])

    @cached_property
    def own_features(self) -> list[str]:
        at = self.predicate.index
        names = (self.words[at], f"lemma {self.forms.stem}", f"passive {self.is_passive}")
        return [f"verb {name}" for name in (*names, f"tag {self.trees[0].tags[at]}")]

    def role_features(self) -> list[str]:
        """For question generation."""
        at = self.predicate.index

        def around(tree: Tree) -> Iterator[str]:
            yield from self._parent("verb", at, tree)
            for child in tree.children[at]:
                relation, side = tree.relations[child], self._side(child)
                yield from (f"child {relation}", f"child tag {tree.tags[child]}")
                yield from (f"child {relation} {side} {self.is_passive}", f"child word {self.words[child]}")
                yield f"child tag {tree.tags[child]} {side} {self.is_passive}"
            for word in prepositions:
                yield f"preposition path {tree.path(word, at)}"

        prepositions = [word for word, text in enumerate(self.words) if text in PREPOSITIONS]
        named = (f"preposition {self.words[word]} {self._side(word)}" for word in prepositions)
        return ["bias", *self.own_features, *named, *self._in_parses(around)]

    def preposition_features(self, prep: str) -> list[str]:
        """Where a label's own preposition stands."""
        at = self.predicate.index
        places = [word for word, text in enumerate(self.words) if text == prep.partition(" ")[0]]
        paths = self._in_parses(lambda tree: (f"own path {tree.path(word, at)}" for word in places))
        return [*paths, *(f"own {self._side(word)} {word == at + 1}" for word in places)]

    def answer_features(self, word: int) -> list[str]:
        """For answer identification."""
        at, side = self.predicate.index, self._side(word)

        def around(tree: Tree) -> Iterator[str]:
            yield from self._parent("word", word, tree)
            yield from self._parent("verb", at, tree)
            path = tree.path(word, at)
            yield from (f"path {path}", f"path {path} {side} {self.is_passive}")
            if tree.heads[word] == at:
                yield "child of the verb"
            for name, children in (
                ("leftmost", tree.children[word][:1]),
                ("rightmost", tree.children[word][-1:]),
            ):
                for child in children:
                    yield from (f"{name} {self.words[child]}", f"{name} {tree.relations[child]}")
                    yield f"{name} tag {tree.tags[child]}"

        itself = (f"word {self.words[word]}", f"tag {self.trees[0].tags[word]}", side)
        crossed = (f"{each} {verb}" for each in itself for verb in self.own_features)
        return ["bias", *itself, *crossed, *self._in_parses(around)]

    def _side(self, word: int) -> str:
        return "left" if word < self.predicate.index else "right"

    def _parent(self, name: str, word: int, tree: Tree) -> list[str]:
        head = tree.heads[word]
        facts = (self.words[head], tree.relations[word], f"tag {'' if head == ROOT else tree.tags[head]}")
        return [f"{name}'s parent {fact}" for fact in facts]

    def _in_parses(self, features: Callable[[Tree], Iterable[str]]) -> list[str]:
        best = [f"best {each}" for each in features(self.trees[0])]
        return list(dict.fromkeys([*best, *(each for tree in self.trees for each in features(tree))]))


def parsed_verbs(sentences: Iterable[Sentence], parses: Iterable[Sequence[Tree]]) -> list[ParsedVerb]:
    """Those with a valid question. `parses` has each sentence's trees, the best first."""
    return [
        ParsedVerb(sentence, predicate, trees)
        for sentence, trees in zip(sentences, parses, strict=True)
        for predicate in sentence.predicates
        if predicate.valid
    ]
