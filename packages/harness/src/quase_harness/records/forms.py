"""The layout of a record, and which of several layouts a record has."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator

from quase_harness.data import checked_text


class Also:
    """In a field's annotation: other names that its column may have, the preferred one first."""

    def __init__(self, *names: str) -> None:
        self.names = names


def _filled(text: str) -> str:
    if not checked_text(text).strip():
        raise ValueError("it is empty")
    return text


Filled = Annotated[str, AfterValidator(_filled)]
"""Text that is neither blank nor over the limit. It is not trimmed, so offsets into it hold."""

Trimmed = Annotated[Filled, AfterValidator(lambda text: text.strip())]


class Form(BaseModel):
    """Names match whatever their case, spaces and punctuation. Fields not declared are ignored."""

    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _rename(cls, record: Any) -> Any:
        if not isinstance(record, dict):
            return record
        return {
            field: record[name]
            for field, name, required in columns(cls, tuple(record))
            if required or record[name] is not None
        }


class Query(Form):
    """A question about a context."""

    context: Annotated[Filled, Also("passage", "paragraph", "sentence", "story", "text")]
    question: Annotated[Trimmed, Also("query", "question_text")]


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


def _names(form: type[Form], field: str) -> list[str]:
    others = (each.names for each in form.model_fields[field].metadata if isinstance(each, Also))
    return [field, *(name for names in others for name in names)]


@lru_cache(maxsize=1024)
def columns(form: type[Form], names: tuple[str, ...]) -> list[tuple[str, str, bool]]:
    """Each field that `names` supply: the field, its name there, and whether it is required."""
    found = []
    for field, about in form.model_fields.items():
        for wanted in _names(form, field):
            if matches := [name for name in names if _plain(name) == _plain(wanted)]:
                if len(matches) > 1:
                    raise ValueError(f"{len(matches)} columns are called {wanted}; keep one")
                found.append((field, matches[0], about.is_required()))
                break
    return found


@lru_cache(maxsize=1024)
def closest(forms: tuple[type[Form], ...], names: tuple[str, ...]) -> tuple[type[Form], list[str], int]:
    """The first form that `names` fit, or else the nearest; what it lacks; and how much of it they have."""
    ranked = []
    for form in forms:
        have = {field for field, _, required in columns(form, names) if required}
        fields = (field for field, about in form.model_fields.items() if about.is_required())
        lacks = [" or ".join(_names(form, field)) for field in fields if field not in have]
        if not lacks:
            return form, [], len(have)
        ranked.append((form, lacks, len(have)))
    return max(ranked, key=lambda each: each[2])


def lacking(lacks: Sequence[str], names: Sequence[str]) -> str:
    found = ", ".join(repr(name[:30]) for name in names[:12]) or "none"
    return f"expected a column called {'; and one called '.join(lacks)}. Found: {found}"


def explain(error: ValidationError) -> str:
    problem = error.errors()[0]
    field, cause = ".".join(map(str, problem["loc"])), problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "missing":
        cause = "it is missing"
    elif problem["input"] is None:
        cause = "it is empty"
    elif problem["type"] != "value_error":
        cause += f", not {problem['input']!r:.60}"
    return f"{field}: {cause}" if field else cause
