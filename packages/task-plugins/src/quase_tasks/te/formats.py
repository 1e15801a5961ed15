"""Pairs under a header or as JSON Lines: SICK, MultiNLI, GLUE and Hugging Face's copies."""

from typing import Annotated
from unicodedata import normalize

from quase_harness.data import Example, Skipped
from quase_harness.records import Also, Trimmed
from quase_tasks.shared.layouts import named
from quase_tasks.shared.task import Layout, Read

_UNLABELLED = ("-", "-1")


class Pair(Layout):
    premise: Annotated[Trimmed, Also("sentence1", "sentence_a")]
    hypothesis: Annotated[Trimmed, Also("sentence2", "sentence_b")]

    def read(self) -> Read:
        return [Example([self.premise, self.hypothesis], document=self.document)]


class Judged(Pair):
    gold_label: Annotated[Trimmed, Also("entailment_judgment", "label")]

    def read(self) -> Read:
        label = (
            normalize("NFKC", self.gold_label).lower().rstrip(".")
        )  # however it was typed, it is one class
        if label in _UNLABELLED:
            return [Skipped("the pair has no gold label")]
        return [Example([self.premise, self.hypothesis], named(label), document=self.document)]
