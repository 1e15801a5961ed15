"""Entity F1 as `conlleval.pl` computes it."""

from collections.abc import Sequence
from typing import Any

from quase_harness.metric import Counts, LabelledF1, percent
from quase_tasks.ner.tags import RULE, to_spans


class EntityF1(LabelledF1):
    name = "F1"

    def count(self, gold: Sequence[str], predicted: Sequence[str]) -> Counts:
        if not (isinstance(gold, list | tuple) and isinstance(predicted, list | tuple)):
            raise TypeError("expected a list of tags")
        if len(gold) != len(predicted):
            raise ValueError(f"there are {len(gold)} gold tags and {len(predicted)} predicted ones")
        counts = self.match(*([(span[2], span) for span in to_spans(tags)] for tags in (gold, predicted)))
        counts.update(tokens=len(gold), equal=sum(a == b for a, b in zip(gold, predicted, strict=True)))
        return counts

    def details(self, counts: Counts) -> dict[str, Any]:
        accuracy = percent(counts["equal"], counts["tokens"])
        return {
            **super().details(counts),
            "tokens": counts["tokens"],
            "accuracy": accuracy,
            "ill_formed_tags": RULE,
        }
