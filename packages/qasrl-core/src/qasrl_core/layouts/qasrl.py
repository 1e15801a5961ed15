"""The QA-SRL family's records: the Bank's JSON Lines, the CSV of its successors, and Hugging Face's rows."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

from qasrl_core.annotation import QA, Judgment, Predicate, Sentence
from qasrl_core.contexts import token_range
from qasrl_core.slots import render
from qasrl_core.verbs import Inflections
from quase_harness.records import Also, Filled, Form, Trimmed, read_records

QASRL_ORG = (
    "https://raw.githubusercontent.com/julianmichael/qasrl.org/ae6872a2c9b772ebbdc7d93be0b0bf321361d00d/data/"
)


def document_of(sentence_id: str) -> str:
    """`Wiki1k:domain:document:paragraph:sentence`, or `TQA:T_0058_1`."""
    if sentence_id.startswith("TQA:"):
        return sentence_id.rpartition("_")[0]
    return sentence_id.rsplit(":", 2)[0] if sentence_id.count(":") > 1 else ""


class BankJudgment(Form):
    is_valid: bool
    spans: list[tuple[int, int]] = []
    source_id: str = ""


class BankLabel(Form):
    question_string: Trimmed
    answer_judgments: list[BankJudgment]

    def annotated(self) -> QA:
        judgments = [Judgment(each.spans * each.is_valid, each.source_id) for each in self.answer_judgments]
        return QA(self.question_string, judgments)


class BankForms(Form):
    stem: Trimmed
    present_singular_3rd: Trimmed
    present_participle: Trimmed
    past: Trimmed
    past_participle: Trimmed


class BankVerb(Form):
    question_labels: dict[str, BankLabel]
    verb_inflected_forms: BankForms | None = None

    def annotated(self, index: int) -> Predicate:
        forms = Inflections(**dict(self.verb_inflected_forms)) if self.verb_inflected_forms else ""
        return Predicate(index, [label.annotated() for label in self.question_labels.values()], forms)


class BankSentence(Form):
    sentence_id: str
    sentence_tokens: list[str]
    verb_entries: dict[int, BankVerb]

    def annotated(self) -> Sentence:
        predicates = [verb.annotated(index) for index, verb in self.verb_entries.items()]
        return Sentence(self.sentence_id, self.sentence_tokens, predicates)


class CrowdRow(Form):
    """A row of the gold standard or of QANom. The range counts, since the answer's text can be damaged."""

    qasrl_id: Trimmed
    predicate: Annotated[int, Also("verb_idx", "target_idx")]
    question: str | None
    answer_range: str | None
    worker_id: str = ""
    verb_form: str = ""

    def joined(self, text: str) -> Sentence:
        if bool(self.question) != bool(self.answer_range):
            raise ValueError("a row needs both a question and an answer_range, or neither")
        predicate = Predicate(self.predicate, verb=self.verb_form.strip())
        if self.question and self.answer_range:
            spans = list(map(token_range, self.answer_range.split("~!~")))
            predicate.qas.append(QA(self.question.strip(), [Judgment(spans, self.worker_id)]))
        return Sentence(self.qasrl_id, text.strip(" ").split(" "), [predicate])


class NounRow(CrowdRow):
    sentence: Filled

    def annotated(self) -> Sentence:
        return self.joined(self.sentence)


class SentenceRow(Form):
    qasrl_id: Trimmed
    tokens: Annotated[Filled, Also("sentence")]


def joined_with(companions: Sequence[Path]) -> Callable[[CrowdRow], Sentence]:
    """The gold standard keeps its sentences in files of their own."""
    pairs = (
        read_records(path, {SentenceRow: lambda row: [(row.qasrl_id, row.tokens)]}) for path in companions
    )
    sentences = {id: tokens for each in pairs for id, tokens in each}

    def annotated(row: CrowdRow) -> Sentence:
        if row.qasrl_id not in sentences:
            files = " or ".join(map(str, companions)) or "this file, nor is it an X.gold.csv with X.full.csv"
            raise ValueError(f"the sentence {row.qasrl_id!r} is not in {files}")
        return row.joined(sentences[row.qasrl_id])

    return annotated


class SlotRow(Form):
    sent_id: str
    sentence: Trimmed
    predicate_idx: int
    question: list[str]
    answers: list[str]

    def annotated(self) -> Sentence:
        qas = [in_slots(self.question, self.answers)] if any(self.question) else []
        return Sentence(self.sent_id, self.sentence.split(" "), [Predicate(self.predicate_idx, qas)])


def in_slots(slots: Sequence[str], answers: Sequence[str]) -> QA:
    return QA(render(slots), [Judgment(texts=answers)])
