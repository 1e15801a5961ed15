"""Exact match and F1 of answer strings, by the rules of SQuAD 1.1, or of 2.0 if a question has no answer."""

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
    """Counts by both versions' rules, since which applies is known only from the sum."""

    name = "F1"

    def count(self, gold: Sequence[str], predicted: str | None) -> Counts:
        if not (
            isinstance(gold, list | tuple) and all(isinstance(each, str) for each in (*gold, predicted or ""))
        ):
            raise TypeError("expected a list of gold answers, and one predicted answer or null")
        group = "HasAns" if gold else "NoAns"
        counts: dict[str, float] = {"questions": 1, f"{group}_total": 1}
        if predicted is None:
            return counts
        references, words = [_words(answer) for answer in gold], _words(predicted)
        best = max((_f1(reference, words) for reference in references), default=0.0)
        # Under 2.0 an answer with no words is no answer, and abstaining is right only where there is none.
        exact = words in ([each for each in references if each] or [[]])
        version_2 = {f"{group}_exact": int(exact), f"{group}_f1": best if words else int(exact)}
        return {**counts, "em": int(words in references), "f1": best, **version_2}

    def score(self, counts: Counts) -> float:
        return self._figures(counts)["f1"]

    def details(self, counts: Counts) -> dict[str, Any]:
        return {**self._figures(counts), "questions": counts["questions"]}

    def _figures(self, counts: Counts) -> dict[str, float]:
        if not counts["NoAns_total"]:
            return {key: percent(counts[key], counts["questions"]) for key in ("em", "f1")}
        version_2 = self.version_2(counts)
        return {"em": version_2["exact"], "f1": version_2["f1"]}

    @staticmethod
    def version_2(counts: Counts) -> dict[str, float]:
        """As `evaluate-v2.0.py` names them."""
        figures = {"total": counts["questions"]}
        for key in ("exact", "f1"):
            figures[key] = percent(counts[f"HasAns_{key}"] + counts[f"NoAns_{key}"], counts["questions"])
            for group in ("HasAns", "NoAns"):
                if total := counts[f"{group}_total"]:
                    figures |= {
                        f"{group}_{key}": percent(counts[f"{group}_{key}"], total),
                        f"{group}_total": total,
                    }
        return figures
