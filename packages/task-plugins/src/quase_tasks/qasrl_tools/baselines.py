"""`generate` and `answer`: the 2015 baselines, trained and scored."""

from pathlib import Path
from typing import Any

import qasrl_core
from qasrl_core.baselines import answers, generation
from qasrl_core.baselines.features import parsed_verbs
from qasrl_core.sources.qasrl_2015 import QASRL2015
from quase_harness import progress
from quase_harness.errors import FileError
from quase_harness.failures import explained
from quase_harness.leaks import key_of
from quase_harness.request import EncoderRequest
from quase_tasks.qasrl import QASRL
from quase_tasks.qasrl_tools.parsers import Parsers

_K_BEST = 10
_AT = (1, 3, 5)


class Experiment:
    """By default on the Wikipedia part of the 2015 corpus, whose dev split is scored."""

    def __init__(self, train: Path | None, test: Path | None, parsers: Parsers) -> None:
        self._parsers = parsers
        paths = [
            parsers.corpus_file(given, QASRL(), QASRL2015.corpus, split, option)
            for given, split, option in ((train, "train", "--train"), (test, "dev", "--test"))
        ]
        learned, scored = map(qasrl_core.read, paths)
        held_out = {key_of(each.tokens) for each in scored}
        kept = [each for each in learned if key_of(each.tokens) not in held_out]
        self._left_out = len(learned) - len(kept)
        trees = parsers.trees([each.tokens for each in (*kept, *scored)], _K_BEST)
        self.train, self.test = (
            parsed_verbs(kept, trees[: len(kept)]),
            parsed_verbs(scored, trees[len(kept) :]),
        )
        for path, verbs in zip(paths, (self.train, self.test), strict=True):
            if not verbs:
                raise FileError(path, None, "it has no valid question on a sentence of its own")

    def _about(self) -> dict[str, Any]:
        questions = sum(len(one.qas) for one in (verb.predicate for verb in self.test))
        notes = self._parsers.notes
        if self._left_out:
            notes.append(f"Left out {self._left_out:,} training sentences that are test sentences too.")
        if unusable := questions - len(answers.questions(self.test)):
            notes.append(f"Left out {unusable:,} test questions with no valid answer in their sentence.")
        return {"verbs": len(self.test), "questions": questions - unusable, "notes": notes}

    def generate(self, k: int) -> dict[str, Any]:
        with progress.step("Training the role classifier"):
            generator = generation.QuestionGenerator(self.train)
        ranked = generator.rank(self.test)
        return {
            "precision_at": {str(at): generation.precision_at(at, self.test, ranked) for at in _AT},
            "measure": "automatic: the share of predicted roles that an annotated question asks for",
            **self._about(),
            "generated": [
                {
                    "sentence": verb.sentence.id,
                    "verb": verb.predicate.index,
                    "questions": list(map(str, generator.ask(verb, labels[:k]))),
                }
                for verb, labels in zip(self.test, ranked, strict=True)
            ],
        }

    def answer(self, *, neural: bool) -> dict[str, Any]:
        with progress.step("Training the answer classifier"):
            predicted = answers.AnswerIdentifier(self.train).predict(self.test)
        accuracy = {
            "random_child": answers.random_child_accuracy(self.test),
            "classifier": answers.accuracy(self.test, predicted),
        }
        if neural:
            accuracy["neural"] = answers.accuracy(self.test, self._pointed())
        return {"accuracy": accuracy, **self._about()}

    def _pointed(self) -> list[int]:
        from quase_harness.runtime import Runtime
        from quase_tasks.qasrl_tools.pointer import point

        parsers, label = self._parsers, "Fine-tuning the backbone to answer"
        backbone = EncoderRequest(
            encoder="bert", backbone=parsers.backbone, sample=parsers.sample
        ).backbone_name
        train, test = map(answers.questions, (self.train, self.test))
        with explained(label), progress.step(label):
            return point(train, test, backbone, Runtime.choose(parsers.device))
