"""SQuAD's JSON, MRQA's JSON Lines, and a row for each question, as Hugging Face and spreadsheets have it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Annotated, Any

from pydantic import BeforeValidator

from qasrl_core.contexts import Answer, ContextBuilder, Read
from qasrl_core.layouts.answers import DetectedAnswers, WrittenAnswers, from_cell
from quase_harness.data import Skipped
from quase_harness.records import Also, Filled, Form, Query, Trimmed

Forms = Mapping[type[Form], Callable[[Any], Read]]

_MARKERS = re.compile(r"\[(?:DOC|TLE|PAR)\]")


def _listed(value: Any) -> Any:
    return value if isinstance(value := from_cell(value), list) else [value]


class Asked(Form):
    question: Annotated[Trimmed, Also("query")]
    answers: Annotated[WrittenAnswers, Also("answer", "answer_text")]
    answer_start: Annotated[tuple[int, ...], Also("answer_starts", "start"), BeforeValidator(_listed)] = ()
    detected_answers: DetectedAnswers = ()
    is_impossible: bool = False
    id: Annotated[str, Also("qid", "question_id")] = ""

    def add_to(self, context: ContextBuilder) -> None:
        context.ask(self.question, [] if self.is_impossible else self._answers(), id=self.id)

    def _answers(self) -> list[Answer]:
        if self.detected_answers:
            return [answer for each in self.detected_answers for answer in each.answers()]
        answers = [each.answer() for each in self.answers if each.text.strip()]
        if not (answers and self.answer_start):
            return answers
        if len(answers) != len(self.answer_start):
            raise ValueError(f"there are {len(answers)} answers and {len(self.answer_start)} starts")
        starts = (None if start == -1 else start for start in self.answer_start)
        return [replace(answer, start=start) for answer, start in zip(answers, starts, strict=True)]


def _builder(text: str, questions: list[Asked], document: str, id: str = "") -> ContextBuilder:
    if any(each.detected_answers for each in questions):
        text = _MARKERS.sub("     ", text)  # as long as a marker, so that offsets hold
    context = ContextBuilder(text, document.strip(), id)
    for each in questions:
        each.add_to(context)
    return context


class Row(Query, Asked):
    document: Annotated[str, Also("document_id", "doc_id", "title")] = ""
    subset: str = ""

    def read(self, subset: str = "") -> Read:
        """`subset` is the source's name in the Hugging Face copy of MRQA, which holds them all."""
        if self.detected_answers and self.subset and not self.subset.startswith(subset):
            yield Skipped(f"it belongs to MRQA's {self.subset}")
        else:
            yield from _builder(self.context, [self], self.document)


class Paragraph(Form):
    context: Filled
    qas: list[Asked]
    title: str = ""

    def read(self) -> Read:
        return iter(_builder(self.context, self.qas, self.title))


class Article(Form):
    paragraphs: list[Paragraph]
    title: str = ""

    def read(self) -> Read:
        document = self.title or next((each.context[:200] for each in self.paragraphs), "")
        for number, paragraph in enumerate(self.paragraphs):
            yield from _builder(paragraph.context, paragraph.qas, document, f"{document}:{number}")


class MRQAHeader(Form):
    header: dict[str, Any]


def general_forms(subset: str = "") -> Forms:
    return {
        Row: lambda row: row.read(subset),
        Paragraph: Paragraph.read,
        Article: Article.read,
        MRQAHeader: lambda _: iter(()),
    }
