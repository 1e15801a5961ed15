"""Small layers that the task models share."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from quase_harness.data import Example
from quase_harness.encoding import Encoding
from quase_harness.nn.dropout import Dropout
from quase_harness.nn.ragged import Ragged, on_device, rows_of

_BYTES_PER_WORD = 24
_CHARACTER_WIDTH = 16


def normalised(width: int, dropout: float) -> nn.Sequential:
    """What every model does first, so that no encoder gains or loses by the scale of its vectors."""
    return nn.Sequential(nn.LayerNorm(width), Dropout(dropout))


class CharacterCNN(nn.Module):
    """Over a word's first UTF-8 bytes, so that it needs no vocabulary."""

    def __init__(self, filters: int, size: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(256, _CHARACTER_WIDTH, padding_idx=0)
        self.convolution = nn.Conv1d(_CHARACTER_WIDTH, filters, size, padding="same")

    def forward(self, words: Sequence[str]) -> Tensor:
        """[words, filters]"""
        distinct, index = np.unique(
            np.array([word.encode() for word in words], dtype=f"S{_BYTES_PER_WORD}"), return_inverse=True
        )
        codes = on_device(distinct.view(np.uint8).reshape(len(distinct), -1), self.embedding.weight.device)
        features = self.convolution(self.embedding(codes.long()).mT).relu()  # [distinct, filters, bytes]
        return rows_of((features * (codes > 0)[:, None]).amax(-1), index).float()


class WordsWithSpelling(nn.Module):
    """[the encoder's vector ; the character CNN's]"""

    def __init__(self, width: int, filters: int, size: int, dropout: float) -> None:
        super().__init__()
        self.width = width + filters
        self.norm, self.characters, self.dropout = (
            nn.LayerNorm(width),
            CharacterCNN(filters, size),
            Dropout(dropout),
        )

    def forward(self, encoding: Encoding, examples: Sequence[Example]) -> Ragged:
        texts = (example.texts[0] for example in examples)
        spelling = self.characters(
            [word for text in texts for word in (text.split() if isinstance(text, str) else text)]
        )
        return encoding.words().map(
            lambda vectors: self.dropout(torch.cat([self.norm(vectors), spelling], dim=-1))
        )


class Classifier(nn.Linear):
    """A softmax over labels that go by name."""

    def __init__(self, width: int, labels: Sequence[str]) -> None:
        super().__init__(width, len(labels))
        self.labels = labels
        self._numbers = {label: number for number, label in enumerate(labels)}

    def loss(self, vectors: Tensor, gold: Sequence[str]) -> Tensor:
        """The mean; zero if there is nothing to classify."""
        if not gold:
            return vectors.sum() * 0
        numbers = on_device([self._numbers[label] for label in gold], vectors.device)
        return functional.cross_entropy(self(vectors).float(), numbers)

    def decode(self, vectors: Tensor) -> list[str]:
        if not self.labels:
            return [""] * len(vectors)
        return [self.labels[best] for best in self(vectors).argmax(-1).tolist()]
