"""Fields that the tasks' records share."""

from typing import Annotated

from pydantic import AfterValidator, Field

from quase_harness.data import Example
from quase_harness.records import Also, Filled
from quase_tasks.shared.task import Layout, Read

Span = tuple[int, int]
Words = Annotated[list[Annotated[str, Field(min_length=1)]], Field(min_length=1)]


def named(label: str) -> str:
    if label.strip().lstrip("-").replace(".", "").isdecimal():
        raise ValueError(f"the label {label} is a number, and corpora number theirs differently; use names")
    return label.strip()


Label = Annotated[Filled, AfterValidator(named)]


def checked_span(start: object, end: object, length: float = float("inf")) -> Span:
    if not (isinstance(start, int) and isinstance(end, int) and 0 <= start < end):
        raise ValueError(
            f"[{start!r}, {end!r}] is not a span: its end is exclusive, and lies after its start"
        )
    if end > length:
        raise ValueError(f"the span [{start}, {end}] does not lie within {length} tokens")
    return start, end


class Tokens(Layout):
    tokens: Annotated[Words, Also("words")]

    def read(self) -> Read:
        return [Example([self.tokens], document=self.document)]

    def span(self, start: int, end: int) -> Span:
        return checked_span(start, end, len(self.tokens))
