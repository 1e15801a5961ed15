"""Tags to entities and back. One rule reads IOB1, BIO, BIOES and BILOU, so no scheme is guessed."""

import re
from collections.abc import Iterable, Sequence

Span = tuple[int, int, str]

TAG = re.compile(r"O|[BIESLU](-\S+)?")
RULE = "as conlleval: an I or E tag that continues no entity of its type begins one"


def to_spans(tags: Iterable[str]) -> list[Span]:
    spans: list[Span] = []
    is_open = False
    for word, tag in enumerate(tags):
        if not (isinstance(tag, str) and TAG.fullmatch(tag)):
            raise ValueError(f"{tag!r} is not a tag such as O, B-PER or I-PER")
        prefix, _, label = tag.partition("-")
        if is_open and prefix in "IEL" and label == spans[-1][2]:
            spans[-1] = (spans[-1][0], word + 1, label)
        elif prefix != "O":
            spans.append((word, word + 1, label))
        is_open = prefix in "BI"
    return spans


def to_bio(spans: Sequence[Span], length: int) -> list[str]:
    tags = ["O"] * length
    for start, end, label in spans:
        suffix = f"-{label}" if label else ""
        tags[start:end] = [f"B{suffix}", *[f"I{suffix}"] * (end - start - 1)]
    return tags
