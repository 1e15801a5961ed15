"""Between QA-SRL's annotated sentences and the task's examples."""

from collections import defaultdict
from pathlib import Path

from qasrl_core import QA, Inflections, Judgment, Predicate, Sentence, inflect
from qasrl_core.layouts.qasrl import document_of
from qasrl_core.reading import read_file
from quase_harness.data import Changed, Counted, Example
from quase_harness.fingerprint import data_digest
from quase_tasks.shared.layouts import Tokens
from quase_tasks.shared.task import Read

MODEL = "model-quase"
"""The source of what a parser writes; the Bank marks its own models' questions likewise."""


def read_sentences(path: Path, *companions: Path) -> Read:
    for sentence in read_file(path, *companions):
        # QANom also lists the nouns that it considered and found to be no predicates.
        predicates = [
            each for each in sentence.predicates if each.qas or not (each.verb and isinstance(each.verb, str))
        ]
        questions = [qa for each in predicates for qa in each.qas]
        yield from (Counted("predicates", len(predicates)), Counted("questions", len(questions)))
        for qa in questions:
            if not qa.is_valid:
                unplaced = any(each.texts for each in qa.judgments)
                why = "its answer is not in the sentence" if unplaced else "half its judges or more reject it"
                yield Changed(f"a question was left out: {why}")
        target = [
            {
                "position": each.index,
                "forms": sentence.inflections(each),
                "answers": [(*span, qa.question) for qa in each.valid for span in qa.answers],
            }
            for each in predicates
        ]
        given = {"id": sentence.id, "verbs": [(verb["position"], verb["forms"]) for verb in target]}
        yield Example([sentence.tokens], target, given, document_of(sentence.id))


def sentence_of(example: Example) -> Sentence:
    """Of an example whose target is a prediction."""
    predicates = []
    for verb in example.target:
        spans = defaultdict(list)
        for start, end, question in verb["answers"]:
            spans[question].append((start, end))
        qas = [QA(question, [Judgment(answers, MODEL)]) for question, answers in spans.items()]
        predicates.append(Predicate(verb["position"], qas, Inflections(*verb["forms"])))
    tokens = example.texts[0]
    return Sentence((example.given or {}).get("id") or data_digest(tokens)[:16], tokens, predicates)


class Verbs(Tokens):
    id: str = ""
    predicates: list[int] | None = None

    def read(self) -> Read:
        positions = dict.fromkeys(self.span(at, at + 1)[0] for at in self.predicates or ())
        verbs = None if self.predicates is None else [(at, inflect(self.tokens[at])) for at in positions]
        return [Example([self.tokens], given={"id": self.id, "verbs": verbs}, document=self.document)]
