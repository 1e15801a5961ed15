"""The QA-SRL family: the Bank's JSON Lines, the CSV of its successors, and Hugging Face's rows."""

from collections.abc import Sequence
from typing import Annotated

from qasrl_core.contexts import Answer, Read, SentenceBuilder, token_range
from qasrl_core.layouts.general import Forms
from qasrl_core.treebank import unescape
from quase_harness.records import Also, Form, Trimmed

QASRL_ORG = (
    "https://raw.githubusercontent.com/julianmichael/qasrl.org/ae6872a2c9b772ebbdc7d93be0b0bf321361d00d/data/"
)


def document_of(sentence_id: str) -> str:
    """`Wiki1k:domain:document:paragraph:sentence`, or `TQA:T_0058_1`."""
    if sentence_id.startswith("TQA:"):
        return sentence_id.rpartition("_")[0]
    return sentence_id.rsplit(":", 2)[0] if sentence_id.count(":") > 1 else ""


def sentence(tokens: Sequence[str], id: str) -> SentenceBuilder:
    return SentenceBuilder(tokens, document_of(id), id)


class Judgment(Form):
    is_valid: bool
    spans: list[tuple[int, int]] = []


class Label(Form):
    question_string: Trimmed
    answer_judgments: list[Judgment]


class Verb(Form):
    question_labels: dict[str, Label]


class BankSentence(Form):
    sentence_id: str
    sentence_tokens: list[str]
    verb_entries: dict[str, Verb]

    def read(self) -> Read:
        context = sentence(self.sentence_tokens, self.sentence_id)
        context.count("predicates", len(self.verb_entries))
        for label in (
            label for verb in self.verb_entries.values() for label in verb.question_labels.values()
        ):
            valid = (judgment for judgment in label.answer_judgments if judgment.is_valid)
            if answers := [context.tokens(*span) for judgment in valid for span in judgment.spans]:
                context.ask(label.question_string, answers)
            else:
                context.skip("no judge found the question valid", self.sentence_id)
        return iter(context)


class CrowdRow(Form):
    """A row of the gold standard or of QANom. The range counts, since the answer's text can be damaged."""

    qasrl_id: Trimmed
    predicate: Annotated[int, Also("verb_idx", "target_idx")]
    question: str | None
    answer_range: str | None

    def read(self, text: str, predicates: set[int]) -> Read:
        """`predicates` gathers those seen so far, which have a row for each question."""
        context = sentence(text.strip(" ").split(" "), self.qasrl_id)
        if (predicate := hash((self.qasrl_id, self.predicate))) not in predicates:
            predicates.add(predicate)
            context.count("predicates")
        if self.question and self.answer_range:
            ranges = map(token_range, self.answer_range.split("~!~"))
            context.ask(self.question.strip(), [context.tokens(*each) for each in ranges])
        elif self.question or self.answer_range:
            raise ValueError("a row needs both a question and an answer_range, or neither")
        else:
            context.count("rows without a question")
        return iter(context)


class SlotRow(Form):
    sent_id: str
    sentence: Trimmed
    predicate_idx: int
    question: list[str]
    answers: list[str]

    def read(self) -> Read:
        context = sentence(self.sentence.split(" "), self.sent_id)
        if any(self.question):
            ask_in_slots(context, self.predicate_idx, self.question, self.answers)
        else:
            context.count("rows without a question")
        return iter(context)


def ask_in_slots(context: SentenceBuilder, verb: int, slots: Sequence[str], answers: Sequence[str]) -> None:
    """The answers are text. One that occurs twice is most likely the one nearer its verb."""
    words = " ".join(slot for slot in slots if slot not in ("", "_", "?")).replace(" n't", "n't")
    texts = [Answer(" ".join(map(unescape, answer.split()))) for answer in answers]
    context.ask(f"{words[:1].upper()}{words[1:]}?", texts, near=context.tokens(verb, verb + 1).start or 0)


QASRL_FORMS: Forms = {BankSentence: BankSentence.read, SlotRow: SlotRow.read}
