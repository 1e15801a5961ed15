"""Agreement between annotators, and its curve (Figure 2)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations
from math import comb
from typing import Any, NamedTuple

from qasrl_core.analysis.groups import connected
from qasrl_core.annotation import Sentence, each_predicate, words_in
from qasrl_core.slots import wh_of
from quase_harness.errors import UsageError
from quase_harness.metric import percent


class Pair(NamedTuple):
    annotator: object
    wh: str
    words: set[int]

    def matches(self, other: Pair) -> bool:
        return self.wh == other.wh and not self.words.isdisjoint(other.words)


Annotated = dict[object, list[Pair]]
"""One predicate's pairs, by annotator."""


def agreement(*files: Sequence[Sentence]) -> dict[str, Any]:
    """Several files are one annotator's each. In a single file, each judgment names its annotator.

    Of the predicates that several annotated, those with the most common number of annotators count.
    """
    predicates = _by_predicate(files)
    sizes = Counter(len(each) for each in predicates if len(each) > 1)
    if not sizes:
        raise UsageError("No predicate has two annotators. Give a file for each, on the same sentences.")
    count = sizes.most_common(1)[0][0]
    chosen = [each for each in predicates if len(each) == count]
    proposers = Counter(
        len({pair.annotator for pair in group})
        for each in chosen
        for group in connected((pair for pairs in each.values() for pair in pairs), Pair.matches)
    )

    def found_by(some: int, fewest: int) -> float:
        """The pairs that at least `fewest` proposed, averaged over all choices of `some` annotators."""
        return sum(
            pairs * (1 - comb(count - by, some) / comb(count, some))
            for by, pairs in proposers.items()
            if by >= fewest
        )

    matched = [
        any(map(pair.matches, theirs))
        for each in chosen
        for own, theirs in permutations(each.values(), 2)
        for pair in own
    ]
    return {
        "annotators": count,
        "predicates": len(chosen),
        "predicates_left_out": len(predicates) - len(chosen),
        "pairwise_agreement": percent(sum(matched), len(matched)),
        "agreed_found_by_one": percent(found_by(1, 2), found_by(count, 2)),
        "curve": [
            {"annotators": some, "pairs": found_by(some, 1), "agreed": found_by(some, 2)}
            for some in range(1, count + 1)
        ],
    }


def _by_predicate(files: Sequence[Iterable[Sentence]]) -> list[Annotated]:
    found: defaultdict[object, Annotated] = defaultdict(lambda: defaultdict(list))
    for number, sentences in enumerate(files):
        for sentence, predicate in each_predicate(sentences):
            annotated = found[tuple(sentence.tokens), predicate.index]
            if len(files) > 1:
                annotated.setdefault(number, [])  # to have asked nothing is an annotation too
                answers = [(number, qa.question, qa.words) for qa in predicate.valid]
            else:
                answers = [
                    (each.annotator, qa.question, words_in(each.spans))  # type: ignore[misc]
                    for qa in predicate.qas
                    for each in qa.judgments
                ]
            for annotator, question, words in answers:
                pair = Pair(annotator, wh_of(question).replace("who", "what"), words)
                annotated[annotator] += [pair] * bool(words)
    return list(found.values())
