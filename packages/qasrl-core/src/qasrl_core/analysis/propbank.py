"""Agreement with PropBank (Table 5), and which wh-word asks for which role (Table 6)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any, NamedTuple, Self

from qasrl_core.annotation import QA
from qasrl_core.slots import CORE_WH, WH, wh_of
from qasrl_core.trees import Tree

_OUT_OF_SCOPE = ("MOD", "DIS", "NEG", "V")
_PREPOSITION_TAGS = ("IN", "TO", "ADP")
_KINDS = {"all": (True, False), "core": (True,), "adjuncts": (False,)}


class Argument(NamedTuple):
    label: str
    words: set[int]
    """An answer that holds any of these matches it."""

    @classmethod
    def headed_by(cls, label: str, head: int, tree: Tree) -> Self:
        return cls(label, {head, *(tree.children[head] if tree.tags[head] in _PREPOSITION_TAGS else ())})

    @property
    def role(self) -> str:
        """`A0` for ARG0, `TMP` for AM-TMP and ARGM-TMP."""
        return re.sub(r"^A(RG)?M-", "", self.label).replace("ARG", "A")

    @property
    def is_core(self) -> bool:
        return bool(re.match(r"A[\dA]", self.role))

    @property
    def in_scope(self) -> bool:
        """References and continuations repeat another argument."""
        return self.role not in _OUT_OF_SCOPE and not self.label.startswith(("R-", "C-"))


def agreement(predicates: Iterable[tuple[Sequence[QA], Sequence[Argument]]]) -> dict[str, Any]:
    """Each predicate's questions and arguments. Precision and recall are means over predicates."""
    shares: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
    table: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for qas, given in predicates:
        answers = [(wh_of(qa.question), qa.words) for qa in qas]
        arguments = [each for each in given if each.in_scope]
        for argument in arguments:
            table[argument.role].update(wh for wh, words in answers if words & argument.words)
        for kind, cores in _KINDS.items():
            asked = [words for wh, words in answers if (wh in CORE_WH) in cores]
            gold = [each.words for each in arguments if each.is_core in cores]
            for measure, ones, others in (("precision", asked, gold), ("recall", gold, asked)):
                if ones:
                    once = (sum(bool(one & other) for other in others) == 1 for one in ones)
                    shares[kind, measure].append(100 * fmean(once))

    def mean(values: Sequence[float]) -> float | None:
        return fmean(values) if values else None

    return {
        "agreement": {
            kind: {measure: mean(shares[kind, measure]) for measure in ("precision", "recall")}
            for kind in _KINDS
        },
        "wh_by_role": {role: {wh: table[role][wh] for wh in WH} for role in sorted(table)},
    }
