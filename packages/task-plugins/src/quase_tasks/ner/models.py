"""The NER models. Both run over words, and decode only well-formed tags."""

from collections.abc import Sequence

from torch import Tensor, nn

from quase_harness.data import Example
from quase_harness.encoding import Encoding
from quase_harness.models import TaskModel
from quase_harness.nn.ragged import Ragged
from quase_harness.nn.recurrent import StackedBiLSTM
from quase_harness.nn.tagging import CRFTagger, SpanTagger
from quase_tasks.ner import NERSettings
from quase_tasks.ner.tags import to_bio, to_spans
from quase_tasks.shared.layers import WordsWithSpelling, normalised


class EntityTagger(TaskModel):
    """`forward(encoding, examples)` gives each word's tag scores."""

    tagger: SpanTagger

    def loss(self, encoding: Encoding, examples: Sequence[Example]) -> Tensor:
        return self.tagger.loss(self(encoding, examples), [to_spans(example.target) for example in examples])

    def predict(self, encoding: Encoding, examples: Sequence[Example]) -> list[list[str]]:
        scores = self(encoding, examples)
        return [
            to_bio(*sentence) for sentence in zip(self.tagger.decode(scores), scores.lengths, strict=True)
        ]


class SimpleNER(EntityTagger):
    """A BiLSTM and a softmax. It is narrower than the paper's, behind a projection."""

    def __init__(self, width: int, labels: Sequence[str], settings: NERSettings) -> None:
        super().__init__()
        self.words = normalised(width, settings.dropout).append(nn.Linear(width, settings.projection))
        self.lstm = StackedBiLSTM(settings.projection, settings.hidden, 1, settings.dropout)
        self.tagger = SpanTagger(2 * settings.hidden, labels)

    def forward(self, encoding: Encoding, examples: Sequence[Example]) -> Ragged:
        scores: Ragged = self.tagger(self.lstm(encoding.words().map(self.words)))
        return scores


class StrongNER(EntityTagger):
    """Peters et al. 2018: a character CNN, two BiLSTMs and a CRF. Its tags are BIO, not BIOUL."""

    def __init__(self, width: int, labels: Sequence[str], settings: NERSettings) -> None:
        super().__init__()
        self.words = WordsWithSpelling(width, filters=128, size=3, dropout=settings.dropout)
        self.lstm = StackedBiLSTM(self.words.width, settings.hidden, 2, settings.dropout)
        self.tagger = CRFTagger(2 * settings.hidden, labels)

    def forward(self, encoding: Encoding, examples: Sequence[Example]) -> Ragged:
        scores: Ragged = self.tagger(self.lstm(self.words(encoding, examples)))
        return scores
