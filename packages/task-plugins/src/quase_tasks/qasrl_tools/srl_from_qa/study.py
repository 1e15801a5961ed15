"""What each method learns from, and its scores. Torch is imported once the files have been read."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import qasrl_core
from qasrl_core.annotation import each_predicate
from quase_harness.errors import UsageError
from quase_harness.leaks import key_of
from quase_harness.settings import TaskSettings
from quase_tasks.qasrl import QASRL
from quase_tasks.qasrl_tools.parsers import Parsers
from quase_tasks.qasrl_tools.propbank import MODEL_LABELLED, Proposition, mapped, scores


class Predicates(NamedTuple):
    with_roles: int
    with_questions: int


METHODS = {
    "detector-classifier": Predicates(3336, 0),
    "rules-em": Predicates(0, 4000),
    "codl": Predicates(500, 4000),
}
"""The numbers with roles are the paper's."""

_SCHEDULE = TaskSettings(learning_rate=3e-3, batch_words=600, steps=600, min_epochs=3, max_epochs=40)
_ON_SAMPLE = TaskSettings(learning_rate=1e-2, batch_words=300, steps=60, min_epochs=1)


class Study:
    def __init__(self, parsers: Parsers, train: Path | None, test: Path | None, qa: Path | None) -> None:
        self._parsers, self._train, self._qa = parsers, train, qa
        self._test = parsers.propbank(test, "test", "--test")

    def run(self, method: str) -> dict[str, Any]:
        parsers, test, (with_roles, with_questions) = self._parsers, self._test, METHODS[method]
        gold = self._some(parsers.propbank(self._train, "train", "--train"), with_roles) if with_roles else []
        asked = self._some(self._with_questions(), with_questions) if with_questions else []

        from quase_tasks.qasrl_tools.srl_from_qa import methods
        from quase_tasks.qasrl_tools.srl_from_qa.learning import Learner

        learner = Learner(parsers.qasrl.encoders.get(0), _ON_SAMPLE if parsers.sample else _SCHEDULE)
        if method == "rules-em":
            predictions = methods.rules_em(learner, asked, test)
        elif method == "codl":
            predictions = methods.codl(learner, parsers.asked(gold), asked, test)
        else:
            test = parsers.asked(test)
            predictions = {"upper bound": mapped(test), **methods.detector_classifier(learner, gold, test)}
        return {
            "method": method,
            "predicates": {"test": len(test), "with_roles": len(gold), "with_questions": len(asked)},
            "scores": {name: scores(test, each) for name, each in predictions.items()},
            "notes": parsers.notes + [MODEL_LABELLED] * bool(gold),
        }

    def _with_questions(self) -> list[Proposition]:
        path = self._parsers.corpus_file(self._qa, QASRL(), QASRL().choose_corpus()[1], "train", "--qa")
        return [
            Proposition(tuple(each.tokens), one.index, (), qas=one.valid)
            for each, one in each_predicate(qasrl_core.read(path))
        ]

    def _some(self, propositions: Sequence[Proposition], count: int) -> list[Proposition]:
        if any(each.tree for each in (*propositions, *self._test)):
            raise UsageError("SRL is learned and scored on spans, and CoNLL-2009 has only their heads.")
        held_out = {key_of(each.words) for each in self._test}
        if not (kept := [each for each in propositions if key_of(each.words) not in held_out]):
            raise UsageError("Every training sentence is also a test sentence.")
        return random.Random(0).sample(kept, min(count, len(kept)))
