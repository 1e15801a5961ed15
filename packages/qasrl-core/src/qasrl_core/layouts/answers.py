"""The ways in which files write a question's answers."""

import ast
import json
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BeforeValidator

from qasrl_core.contexts import Answer
from quase_harness.records import Also, Form


def unzipped(value: Any) -> Any:
    """Hugging Face stores a list of records as one record of parallel lists."""
    if not isinstance(value, dict):
        return value
    if not all(isinstance(each, list) for each in value.values()):
        return [value]
    filled = {name: each for name, each in value.items() if each}
    if len(set(map(len, filled.values()))) > 1:
        raise ValueError(f"the lists {' and '.join(filled)} differ in length")
    return [dict(zip(filled, row, strict=True)) for row in zip(*filled.values(), strict=True)]


def from_cell(value: Any) -> Any:
    """A list or a record that a table holds as JSON or as Python prints it. Other text stays text."""
    if isinstance(value, str) and value.strip().startswith(("[", "{")):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError):
                if isinstance(parsed := parse(value.strip()), list | dict):
                    return parsed
    return value


def _texts(value: Any) -> Any:
    parsed = unzipped(from_cell(value))
    if not isinstance(parsed, list):
        parsed = [] if parsed is None else [parsed]
    elif isinstance(value, str) and not all(isinstance(each, str | dict) for each in parsed):
        parsed = [value]  # `[12]` is a citation
    return [each if isinstance(each, dict) else {"text": each} for each in parsed]


class Written(Form):
    text: Annotated[str, Also("answer")]
    answer_start: Annotated[int, Also("start")] = -1

    def answer(self) -> Answer:
        return Answer(self.text, None if self.answer_start == -1 else self.answer_start)


def _pairs(value: Any) -> Any:
    if not isinstance(spans := unzipped(value), list):
        return spans
    return [(each.get("start"), each.get("end")) if isinstance(each, dict) else each for each in spans]


class Detected(Form):
    """MRQA's. Its text may differ from what it spans, so the span counts."""

    char_spans: Annotated[list[tuple[int, int]], BeforeValidator(_pairs)]

    def answers(self) -> list[Answer]:
        return [Answer(start=first, end=last + 1) for first, last in self.char_spans]


WrittenAnswers = Annotated[list[Written], BeforeValidator(_texts)]
DetectedAnswers = Annotated[tuple[Detected, ...], BeforeValidator(unzipped)]
