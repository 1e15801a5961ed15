"""Inputs of any length as rows that fit the backbone, and the way back."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from quase_encoders.alignment import Aligner, Pieces, Row, Template
from quase_harness.encoding import SPECIAL
from quase_harness.nn.ragged import Ints


def window_starts(length: int, room: int, step: int) -> list[int]:
    """Windows of `room` that cover `length` pieces. A step longer than the room is shortened to it."""
    return [*range(0, length - room, max(1, min(step, room))), max(length - room, 0)]


@dataclass(frozen=True)
class Windowed:
    """One input."""

    rows: list[Row]
    sources: Ints  # [pieces]: where each piece's vector lies among the joined rows
    places: Ints  # [pieces, 4], as in an Encoding


def lay_out(texts: Sequence[Pieces], aligner: Aligner, limit: int, *, apart: bool = False) -> Windowed:
    """The pieces are those of one long sequence, with its special pieces, however many rows it takes.

    With `apart`, the texts of a pair go into different rows, so that neither sees the other.
    """
    template = aligner.single if len(texts) == 1 else aligner.pair
    rows: list[Row] = []
    positions: list[Ints] = []
    edges: list[tuple[int, int]] = []
    for group in [[text] for text in texts] if apart else [texts]:
        offset = sum(len(row.ids) for row in rows)
        new_rows, found, bounds = _cover(group, aligner.single if apart else template, limit)
        rows += new_rows
        positions += [each + offset for each in found]
        edges += [(after + offset, row_end + offset) for after, row_end in bounds]

    sources = [np.arange(len(template.specials[0][0]))]
    places = [np.full((len(sources[0]), 4), SPECIAL)]
    for segment, (text, (specials, _)) in enumerate(zip(texts, template.specials[1:], strict=True)):
        after, row_end = edges[segment]
        sources += [positions[segment], np.minimum(after + np.arange(len(specials)), row_end - 1)]
        of_text = np.column_stack([np.full(len(text), segment), text.words, text.offsets])
        places.append(np.where(text.words[:, None] < 0, SPECIAL, of_text))
        places.append(np.full((len(specials), 4), SPECIAL))
    return Windowed(rows, np.concatenate(sources), np.concatenate(places))


def _cover(
    texts: Sequence[Pieces], template: Template, limit: int
) -> tuple[list[Row], list[Ints], list[tuple[int, int]]]:
    """The rows; for each text, the positions of its pieces, and what follows its last window and its row."""
    rooms = _share(limit - len(template), [len(text) for text in texts])
    starts = [window_starts(len(text), room, room * 3 // 4) for text, room in zip(texts, rooms, strict=True)]
    rows = []
    for number in range(max(map(len, starts))):
        begins = [each[min(number, len(each) - 1)] for each in starts]
        rows.append(template.fill(*(t.ids[b : b + r] for t, b, r in zip(texts, begins, rooms, strict=True))))

    size = len(rows[0].ids)  # the same for all
    positions, bounds = [], []
    for text, begins, room, first in zip(texts, starts, rooms, rows[0].starts, strict=True):
        # Each piece is read from the window in which it is nearest the middle.
        pieces = np.arange(len(text))
        window = np.searchsorted([(a + b + room) // 2 for a, b in pairwise(begins)], pieces, side="right")
        positions.append(window * size + first + pieces - np.array(begins)[window])
        bounds.append(((len(begins) - 1) * size + first + room, len(begins) * size))
    return rows, positions, bounds


def _share(room: int, lengths: Sequence[int]) -> list[int]:
    """The room for each text. The shorter of a pair stays whole if it fits in half."""
    if len(lengths) == 1:
        return [min(lengths[0], room)]
    first = min(lengths[0], max(room // 2, room - lengths[1]))
    return [first, min(lengths[1], room - first)]
