"""QA-SRL's sentences as the contexts of a QA source."""

from collections.abc import Callable
from typing import Any

from qasrl_core.annotation import Sentence
from qasrl_core.contexts import Answer, Read, SentenceBuilder
from qasrl_core.layouts.general import Forms
from qasrl_core.layouts.qasrl import BankSentence, SlotRow, document_of
from qasrl_core.treebank import unescape_text


def _asked(sentence: Sentence) -> SentenceBuilder:
    """An answer without a position that occurs twice is most likely the one nearer its verb."""
    context = SentenceBuilder(sentence.tokens, document_of(sentence.id), sentence.id)
    for predicate in sentence.predicates:
        near = context.tokens(predicate.index, predicate.index + 1).start or 0
        for qa in predicate.qas:
            answers = [context.tokens(*span) for each in qa.judgments for span in each.spans]
            answers += [Answer(unescape_text(text)) for each in qa.judgments for text in each.texts]
            if answers:
                context.ask(qa.question, answers, near=near)
            else:
                context.skip("no judge found the question valid", sentence.id)
    return context


def whole(sentence: Sentence) -> Read:
    context = _asked(sentence)
    context.count("predicates", len(sentence.predicates))
    return iter(context)


def by_row(annotated: Callable[[Any], Sentence]) -> Callable[[Any], Read]:
    """For the rows of one file, in which a predicate has a row for each question."""
    seen: set[int] = set()

    def read(row: Any) -> Read:
        context, (predicate,) = _asked(sentence := annotated(row)), sentence.predicates
        if (key := hash((sentence.id, predicate.index))) not in seen:
            seen.add(key)
            context.count("predicates")
        if not predicate.qas:
            context.count("rows without a question")
        return iter(context)

    return read


def qasrl_forms() -> Forms:
    return {BankSentence: lambda record: whole(record.annotated()), SlotRow: by_row(SlotRow.annotated)}
