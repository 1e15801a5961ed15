"""The torch modules of the encoder and of the task."""

import zlib
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from quase_harness.data import Example, Input
from quase_harness.encoding import Encoding
from quase_harness.models import EncoderModel, TaskModel

_BUCKETS = 4096


class HashedWords(EncoderModel):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.table = nn.Embedding(_BUCKETS, width, dtype=torch.bfloat16)

    def forward(self, inputs: Sequence[Input], layers: str = "upper") -> Encoding:
        texts = [text.split() if isinstance(text, str) else text for each in inputs for text in each]
        ids = [zlib.crc32(word.encode()) % _BUCKETS for text in texts for word in text]
        return Encoding.of_words(self.table(torch.tensor(ids, device=self.table.weight.device)), inputs)


class MeanOfWords(TaskModel):
    def __init__(self, width: int, labels: Sequence[str]) -> None:
        super().__init__()
        self.labels, self.output = list(labels), nn.Linear(width, len(labels))

    def forward(self, encoding: Encoding) -> Tensor:
        words = encoding.words()
        means = [each.mean(0) for each in words.values.split(words.lengths.tolist())]
        logits: Tensor = self.output(torch.stack(means))  # [examples, labels]
        return logits

    def loss(self, encoding: Encoding, examples: Sequence[Example]) -> Tensor:
        logits = self(encoding)
        gold = torch.tensor([self.labels.index(each.target) for each in examples], device=logits.device)
        return nn.functional.cross_entropy(logits, gold)

    def predict(self, encoding: Encoding, examples: Sequence[Example]) -> list[str]:
        return [self.labels[best] for best in self(encoding).argmax(-1).tolist()]
