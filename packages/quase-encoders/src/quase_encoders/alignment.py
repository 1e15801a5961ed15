"""Words to pieces: the one place that talks to a tokenizer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from quase_harness.data import Text, joined, word_spans
from quase_harness.errors import UsageError
from quase_harness.nn.ragged import Ints


@dataclass(frozen=True)
class Pieces:
    """One text's pieces, without special ones. Each word has at least one."""

    ids: Ints  # [pieces]
    words: Ints  # [pieces]; -1 before the first word
    offsets: Ints  # [pieces, 2]

    def __len__(self) -> int:
        return len(self.ids)


@dataclass(frozen=True)
class Row:
    """One sequence as the backbone reads it."""

    ids: Ints
    types: Ints
    starts: Sequence[int]
    """Where each text begins."""


class Template:
    """The special pieces that a tokenizer puts around one text, or around a pair."""

    def __init__(self, tokenizer: Tokenizer, texts: int) -> None:
        probe = tokenizer.encode("a", "a" if texts == 2 else None)
        ids, types = np.array(probe.ids, dtype=np.int64), np.array(probe.type_ids, dtype=np.int64)
        of_text = np.flatnonzero(np.array(probe.special_tokens_mask) == 0).reshape(texts, -1)
        gaps = zip([0, *(of_text[:, -1] + 1)], [*of_text[:, 0], len(ids)], strict=True)
        self.specials: list[tuple[Ints, Ints]] = [(ids[start:end], types[start:end]) for start, end in gaps]
        """Ids and types before the first text and after each."""
        self._types = types[of_text[:, 0]]

    def __len__(self) -> int:
        return sum(len(ids) for ids, _ in self.specials)

    def fill(self, *texts: Ints) -> Row:
        parts, starts = [self.specials[0]], []
        for ids, type_id, specials in zip(texts, self._types, self.specials[1:], strict=True):
            starts.append(sum(len(part) for part, _ in parts))
            parts += [(ids, np.full_like(ids, type_id)), specials]
        ids, types = (np.concatenate(column) for column in zip(*parts, strict=True))
        return Row(ids, types, starts)


class Aligner:
    def __init__(self, tokenizer: Any) -> None:
        if not hasattr(tokenizer, "backend_tokenizer"):
            raise UsageError(
                f"{type(tokenizer).__name__} gives no character offsets; choose another backbone."
            )
        # A private copy: some tokenizers are published with truncation and padding switched on.
        self._tokenizer = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text
        self._unknown: int = tokenizer.unk_token_id or 0
        self.single, self.pair = Template(self._tokenizer, 1), Template(self._tokenizer, 2)

    def split(self, texts: Sequence[Text]) -> list[Pieces]:
        # The leading space makes byte-level BPE treat the first word like every other.
        encodings = self._tokenizer.encode_batch(
            [" " + joined(text) for text in texts], add_special_tokens=False
        )
        return [
            self._align(text, each.ids, each.offsets) for text, each in zip(texts, encodings, strict=True)
        ]

    def _align(self, text: Text, piece_ids: list[int], offsets: list[tuple[int, int]]) -> Pieces:
        spans = np.array(word_spans(text), dtype=np.int64).reshape(-1, 2)
        ids = np.array(piece_ids, dtype=np.int64)
        starts, ends = np.array(offsets, dtype=np.int64).reshape(-1, 2).T - 1
        # A piece is placed by its end, since tokenizers disagree on whether a space belongs to its start.
        words = np.searchsorted(spans[:, 0], ends) - 1
        # Word -1 is white space before the first word, which some tokenizers make a piece of.
        spans = np.append(spans, [[0, 0]], axis=0)

        bare = np.setdiff1d(np.arange(len(spans) - 1), words)  # such as a lone U+200B
        if len(bare):
            at = np.searchsorted(words, bare)
            ids, words = np.insert(ids, at, self._unknown), np.insert(words, at, bare)
            starts, ends = np.insert(starts, at, spans[bare, 0]), np.insert(ends, at, spans[bare, 1])

        # A word's pieces cover it from its first letter, whatever offsets the tokenizer gave.
        ends = np.minimum(ends, spans[words, 1])
        first = np.diff(words, prepend=-2) > 0
        starts = np.where(first, spans[words, 0], np.minimum(starts, np.roll(ends, 1)))
        return Pieces(ids, words, np.stack([starts, ends], axis=1))
