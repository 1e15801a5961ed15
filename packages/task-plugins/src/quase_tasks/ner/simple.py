"""The simple NER model."""

from collections.abc import Sequence
from dataclasses import replace

from torch import Tensor

from quase_harness.data import Example
from quase_harness.encoding import Encoding
from quase_harness.nn.ragged import Ragged
from quase_tasks.ner.tags import to_bio, to_spans
from quase_tasks.tagger_model import BiLSTMTagger


class SimpleNER(BiLSTMTagger):
    def forward(self, encoding: Encoding) -> Ragged:
        words = self.words(encoding)
        return self.scores(replace(words, values=self.projection(words.values)))

    def loss(self, encoding: Encoding, examples: Sequence[Example]) -> Tensor:
        return self.tagger.loss(self(encoding), [to_spans(example.target) for example in examples])

    def predict(self, encoding: Encoding, examples: Sequence[Example]) -> list[list[str]]:
        scores = self(encoding)
        return [
            to_bio(*sentence) for sentence in zip(self.tagger.decode(scores), scores.lengths, strict=True)
        ]
