"""Exact match and F1 of answer strings, by the rules of SQuAD 1.1."""

import re
import string
from collections import Counter
from collections.abc import Sequence
from typing import Any

from quase_harness.metric import Counts, Metric, percent

_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLES = re.compile(r"\b(?:an?|the)\b")


def _words(answer: str) -> list[str]:
    return _ARTICLES.sub(" ", answer.lower().translate(_PUNCTUATION)).split()


def _f1(gold: list[str], predicted: list[str]) -> float:
    shared = (Counter(gold) & Counter(predicted)).total()
    return 2 * shared / (len(gold) + len(predicted)) if shared else 0.0


class AnswerF1(Metric):
    name = "F1"

    def count(self, gold: Sequence[str], predicted: str | None) -> Counts:
        if predicted is None:
            return {"questions": 1}
        references, words = [_words(answer) for answer in gold], _words(predicted)
        best = max((_f1(reference, words) for reference in references), default=0.0)
        return {"questions": 1, "em": int(words in references), "f1": best}

    def score(self, counts: Counts) -> float:
        return percent(counts["f1"], counts["questions"])

    def details(self, counts: Counts) -> dict[str, Any]:
        questions = counts["questions"]
        return {"em": percent(counts["em"], questions), "f1": self.score(counts), "questions": questions}
