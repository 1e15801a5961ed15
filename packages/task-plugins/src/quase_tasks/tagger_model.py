"""The paper's simple tagger: a BiLSTM and a softmax over BIO tags.

Departures from the authors' models, the same for baseline and treatment:
- It runs over words, not over pieces and padding.
- Word vectors are normalised and projected first, and the LSTM is narrower.
- Decoding keeps to well-formed tags.
"""

from collections.abc import Sequence
from dataclasses import replace

from torch import nn

from quase_harness.encoding import Encoding
from quase_harness.models import TaskModel
from quase_harness.nn.dropout import Dropout
from quase_harness.nn.ragged import Ragged
from quase_harness.nn.recurrent import BiLSTM
from quase_harness.nn.tagging import SpanTagger
from quase_tasks.tagger import TaggerSettings


class BiLSTMTagger(TaskModel):
    def __init__(self, width: int, labels: Sequence[str], settings: TaggerSettings) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.dropout = Dropout(settings.dropout)
        self.projection = nn.Linear(width, settings.projection)
        self.lstm = BiLSTM(settings.projection, settings.hidden)
        self.tagger = SpanTagger(2 * settings.hidden, labels)

    def words(self, encoding: Encoding) -> Ragged:
        words = encoding.words()
        return replace(words, values=self.dropout(self.norm(words.values)))

    def scores(self, projected: Ragged) -> Ragged:
        """[words, projection] -> [words, tags]"""
        states = self.lstm(projected)
        scores: Ragged = self.tagger(replace(states, values=self.dropout(states.values)))
        return scores
