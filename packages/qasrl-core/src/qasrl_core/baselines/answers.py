"""Answer identification: the word that heads a question's answer (section 5 and Table 11)."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from qasrl_core.annotation import QA
from qasrl_core.baselines.classifier import ConjoinedClassifier, Sample
from qasrl_core.baselines.features import ParsedVerb
from qasrl_core.role_mapping import Label, Role, labels
from qasrl_core.slots import try_parse, wh_of


def questions(verbs: Sequence[ParsedVerb]) -> list[tuple[ParsedVerb, QA]]:
    """In the order of the predictions."""
    return [(verb, qa) for verb in verbs for qa in verb.predicate.valid]


class AnswerIdentifier:
    def __init__(self, train: Sequence[ParsedVerb], c: float = 0.1) -> None:
        self._classifier = ConjoinedClassifier(c)
        positive: list[bool] = []
        for verb, qa in questions(train):
            spans = (range(*span) for each in qa.judgments for span in each.spans)
            heads = {head for span in spans for tree in verb.trees for head in tree.heads_of(span)}
            positive += [word in heads for word in _candidates(verb)]
        self._classifier.fit(list(self._samples(train)), positive)

    def predict(self, verbs: Sequence[ParsedVerb]) -> list[int]:
        scores = iter(self._classifier.scores(list(self._samples(verbs))).tolist())
        return [
            max(_candidates(verb), key=lambda _: next(scores), default=verb.predicate.index)
            for verb, _ in questions(verbs)
        ]

    def _samples(self, verbs: Sequence[ParsedVerb]) -> Iterator[Sample]:
        for verb in verbs:
            words = [self._classifier.numbered(verb.answer_features(word)) for word in _candidates(verb)]
            for qa in verb.predicate.valid:
                slots = try_parse(qa.question)
                label = labels(slots)[0] if slots else Label(Role(wh_of(qa.question)))
                yield from ((features, label) for features in words)


def _candidates(verb: ParsedVerb) -> list[int]:
    return [word for word in range(len(verb.sentence.tokens)) if word != verb.predicate.index]


def accuracy(verbs: Sequence[ParsedVerb], predicted: Sequence[int]) -> float:
    """A word is right if it lies inside an annotated answer."""
    return 100 * fmean(word in qa.words for (_, qa), word in zip(questions(verbs), predicted, strict=True))


def random_child_accuracy(verbs: Sequence[ParsedVerb]) -> float:
    """The expected accuracy of a random child of the verb in the best parse."""
    return 100 * fmean(
        fmean([child in qa.words for child in _children(verb)] or [0]) for verb, qa in questions(verbs)
    )


def _children(verb: ParsedVerb) -> list[int]:
    """Without punctuation, which the Stanford parser that the paper used leaves out of its dependencies."""
    tree = verb.trees[0]
    return [child for child in tree.children[verb.predicate.index] if tree.relations[child] != "punct"]
