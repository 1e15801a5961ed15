"""`generate` and `answer`: the 2015 baselines, trained and scored."""

from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import qasrl_core
from qasrl_core.baselines import answers, generation
from qasrl_core.baselines.features import ParsedVerb, parsed_verbs
from qasrl_core.sources.qasrl_2015 import QASRL2015
from quase_harness import progress
from quase_harness.data import Example, joined, word_spans
from quase_harness.errors import FileError, UsageError
from quase_harness.leaks import key_of
from quase_harness.request import SAMPLE_BACKBONE
from quase_tasks.qasrl import QASRL
from quase_tasks.qasrl_tools.parsers import Parsers

_K_BEST = 10
_AT = (1, 3, 5)


class Experiment:
    """By default on the Wikipedia part of the 2015 corpus, whose dev split is scored."""

    def __init__(self, train: Path | None, test: Path | None, parsers: Parsers) -> None:
        self._parsers = parsers
        self._paths = [
            parsers.corpus_file(given, QASRL(), QASRL2015.corpus, split, option)
            for given, split, option in ((train, "train", "--train"), (test, "dev", "--test"))
        ]
        learned, scored = map(qasrl_core.read, self._paths)
        held_out = {key_of(each.tokens) for each in scored}
        kept = [each for each in learned if key_of(each.tokens) not in held_out]
        self._left_out = len(learned) - len(kept)
        trees = parsers.trees([each.tokens for each in (*kept, *scored)], _K_BEST)
        self.train, self.test = (
            parsed_verbs(kept, trees[: len(kept)]),
            parsed_verbs(scored, trees[len(kept) :]),
        )
        for path, verbs in zip(self._paths, (self.train, self.test), strict=True):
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
        if neural and self._left_out:
            raise UsageError("--neural needs a training file that shares no sentence with the test file.")
        with progress.step("Training the answer classifier"):
            predicted = answers.AnswerIdentifier(self.train).predict(self.test)
        accuracy = {
            "random_child": answers.random_child_accuracy(self.test),
            "classifier": answers.accuracy(self.test, predicted),
        }
        if neural:
            accuracy["neural"] = answers.accuracy(self.test, self._neural_heads())
        return {"accuracy": accuracy, **self._about()}

    def _neural_heads(self) -> list[int]:
        """The head, in the best parse, of the span that a model of the task `mrc` points at."""
        parsers, (train, test) = self._parsers, self._paths
        if parsers.sample:  # the files are the sample's already, and --corpus names their reader
            parsers = parsers.changed({"sample": False, "backbone": parsers.backbone or SAMPLE_BACKBONE})
        files = {"corpus": QASRL2015.name, "train": train, "test": test, "test_size": 2}
        model = parsers.train("mrc", **files, set={"task.epochs": 2, "task.batch_words": 800})["model"]
        asked = answers.questions(self.test)
        examples = [Example([qa.question, joined(verb.sentence.tokens)]) for verb, qa in asked]
        spans = parsers.load(model).predict(examples)
        return [
            _head(verb, span["answer_start"], span["text"])
            for (verb, _), span in zip(asked, spans, strict=True)
        ]


def _head(verb: ParsedVerb, start: int, text: str) -> int:
    ends: Sequence[int] = [end for _, end in word_spans(verb.sentence.tokens)]
    first, last = (bisect_right(ends, at) for at in (start, start + max(0, len(text) - 1)))
    return verb.trees[0].heads_of(range(first, last + 1))[0]
