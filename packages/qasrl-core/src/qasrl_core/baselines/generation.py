"""Question generation: predict a verb's roles, then ask for each (section 4)."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np

from qasrl_core.annotation import Predicate
from qasrl_core.baselines.classifier import ConjoinedClassifier, Sample
from qasrl_core.baselines.features import ParsedVerb
from qasrl_core.baselines.realising import realise
from qasrl_core.role_mapping import Label, Role, abstract, labels, roles
from qasrl_core.slots import Slots, try_parse
from qasrl_core.template import Template


class QuestionGenerator:
    def __init__(self, train: Sequence[ParsedVerb], c: float = 0.1) -> None:
        annotated = [_questions(verb.predicate) for verb in train]
        gold = [{label for slots in each for label in labels(slots)} for each in annotated]
        self._labels = sorted(set().union(*gold))
        counts = Counter(abstract(slots) for each in annotated for slots in each)
        self._abstract = [question for question, _ in counts.most_common()]
        self._classifier = ConjoinedClassifier(c)
        samples = [list(self._samples(verb)) for verb in train]
        self._classifier.fit(
            [sample for each in samples for sample in each],
            [label in right for each, right in zip(samples, gold, strict=True) for _, label in each],
        )

    def rank(self, verbs: Sequence[ParsedVerb]) -> list[list[Label]]:
        """Each verb's roles, the likeliest first, each with its best value."""
        samples = [list(self._samples(verb)) for verb in verbs]
        scores = iter(self._classifier.scores([sample for each in samples for sample in each]).tolist())
        ranked = []
        for each in samples:
            best: dict[Role, Label] = {}
            for _, label in sorted(each, key=lambda _: -next(scores)):
                best.setdefault(label.role, label)
            ranked.append(list(best.values()))
        return ranked

    def ask(self, verb: ParsedVerb, predicted: Sequence[Label]) -> list[Slots]:
        """A question for each label, which mentions only the others."""
        return [realise(verb, label, predicted, self._abstract) for label in predicted]

    def _samples(self, verb: ParsedVerb) -> Iterator[Sample]:
        shared = self._classifier.numbered(verb.role_features())
        allowed = {
            prep: np.concatenate([shared, self._classifier.numbered(verb.preposition_features(prep))])
            for prep in ("", *Template.prepositions_for(verb.sentence.tokens))
        }
        return ((allowed[label.role.prep], label) for label in self._labels if label.role.prep in allowed)


def _questions(predicate: Predicate) -> list[Slots]:
    return list(filter(None, (try_parse(qa.question) for qa in predicate.valid)))


def precision_at(k: int, verbs: Sequence[ParsedVerb], ranked: Sequence[Sequence[Label]]) -> float:
    """The share of the first `k` roles that an annotated question asks for."""
    asked = ({roles(slots).wh for slots in _questions(verb.predicate)} for verb in verbs)
    return 100 * fmean(
        sum(label.role in right for label in each[:k]) / k for each, right in zip(ranked, asked, strict=True)
    )
