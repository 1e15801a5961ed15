"""What an encoder hands to a task model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from torch import Tensor

from quase_harness.data import Input, word_spans
from quase_harness.nn.ragged import Ints, Ragged, rows_of, starts_of

SPECIAL = -1
"""The segment, word and offsets of a piece such as `[CLS]`, which stands for no text."""


@dataclass(frozen=True)
class Encoding:
    """A vector for each piece of a batch of inputs, without padding. Every word has a piece."""

    vectors: Tensor  # [pieces, width]
    lengths: Ints  # [inputs]
    places: Ints  # [pieces, 4]: segment, word, first character, the character after the last

    @classmethod
    def of_words(cls, vectors: Tensor, inputs: Sequence[Input]) -> Encoding:
        """For an encoder whose pieces are whole words: `vectors` has a row for each word of `inputs`."""
        places = [
            [
                (segment, word, *span)
                for segment, text in enumerate(texts)
                for word, span in enumerate(word_spans(text))
            ]
            for texts in inputs
        ]
        flat = np.array([place for each in places for place in each], dtype=np.int64).reshape(-1, 4)
        return cls(vectors, np.array([len(each) for each in places]), flat)

    @property
    def segment(self) -> Ints:
        """0 for a piece of the first text, 1 for one of the second."""
        return self.places[:, 0]

    @property
    def word(self) -> Ints:
        """Each piece's word, counted within its text."""
        return self.places[:, 1]

    @property
    def offsets(self) -> Ints:
        """[pieces, 2]: each piece's characters in its text. A list of words counts as joined by spaces."""
        return self.places[:, 2:]

    def pieces(self, segment: int | None = None) -> Ragged:
        """Each input's pieces: all of them, or those of one text."""
        return Ragged(self.vectors, self.lengths) if segment is None else self._where(self.segment == segment)

    def words(self, segment: int = 0) -> Ragged:
        """A vector for each word of one text of each input: that of its first piece."""
        first = np.ones(len(self.places), dtype=bool)
        first[1:] = (self.places[1:, :2] != self.places[:-1, :2]).any(axis=1)
        first[starts_of(self.lengths)[self.lengths > 0]] = True
        return self._where(first & (self.segment == segment))

    def aligned_to(self, other: Encoding) -> Tensor:
        """A vector for each piece of `other`, which may cut the same inputs differently.

        It is that of the piece in which the other begins. A special piece gets the input's first or last.
        """
        if np.array_equal(self.places, other.places):
            return self.vectors
        of_text = np.flatnonzero(self.segment != SPECIAL)
        own, wanted = self._keys()[of_text], other._keys()
        owners = other.pieces().owners
        first = starts_of(self.lengths)[owners]
        at_start = np.arange(len(owners)) == starts_of(other.lengths)[owners]
        index = np.where(at_start, first, first + self.lengths[owners] - 1)
        wanted = wanted[other.segment != SPECIAL]
        found = np.minimum(np.searchsorted(own, wanted), np.searchsorted(own, wanted, side="right") - 1)
        index[other.segment != SPECIAL] = of_text[found]
        return rows_of(self.vectors, index)

    def _keys(self) -> Ints:
        """They rise with input, segment and first character."""
        return ((self.pieces().owners * 2 + self.segment) << 32) + self.offsets[:, 0]

    def _where(self, chosen: np.ndarray) -> Ragged:
        owners = self.pieces().owners[chosen]
        return Ragged(
            rows_of(self.vectors, np.flatnonzero(chosen)), np.bincount(owners, minlength=len(self.lengths))
        )
