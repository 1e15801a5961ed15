"""p-QuASE (Figure 1b): the backbone reads `[CLS] question [SEP] context [SEP]` and points at the answer."""

from collections.abc import Sequence

import numpy as np

from quase_encoders.alignment import Row
from quase_encoders.qa_model import Pair, QAModel
from quase_harness.nn.ragged import Ragged


class PQuASE(QAModel):
    def room(self, question: int, limit: int) -> int:
        return limit - len(self.backbone.aligner.pair) - question

    def rows(self, pairs: Sequence[Pair]) -> list[Row]:
        return [self.backbone.aligner.pair.fill(pair.question, pair.passage.ids) for pair in pairs]

    def interact(self, pairs: Sequence[Pair], rows: Sequence[Row], states: Ragged) -> Ragged:
        lengths = np.array([len(pair.passage.ids) for pair in pairs])
        return states.cut(states.starts + np.array([row.starts[1] for row in rows]), lengths)
