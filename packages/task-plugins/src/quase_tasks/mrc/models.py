"""The reading-comprehension models. Both point at pieces, through the head that pre-training uses."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from quase_harness.data import Example, joined
from quase_harness.encoding import Encoding
from quase_harness.models import TaskModel
from quase_harness.nn.answer_span import AnswerSpanHead, covering
from quase_harness.nn.attention_flow import AttentionFlow
from quase_harness.nn.ragged import Ints, Ragged
from quase_harness.nn.recurrent import StackedBiLSTM
from quase_tasks.mrc import MRCSettings
from quase_tasks.shared.layers import normalised

_CONTEXT = 1


class Reader(TaskModel):
    """`forward(encoding)` gives a vector that stands for no answer, and one for each piece of the context.

    The first takes part only if the training set has unanswerable questions.
    """

    def __init__(self, width: int, settings: MRCSettings, *, abstains: bool) -> None:
        super().__init__()
        self.head, self._longest, self._abstains = AnswerSpanHead(width), settings.max_answer_length, abstains

    def loss(self, encoding: Encoding, examples: Sequence[Example]) -> Tensor:
        nothing, contexts = self(encoding)
        spans = []
        for example, offsets in zip(examples, _offsets(encoding, contexts), strict=True):
            first = last = -1
            for answer in example.target[:1]:
                first, last = covering(
                    offsets, answer["answer_start"], answer["answer_start"] + len(answer["text"])
                )
            spans.append((first + self._abstains, last + self._abstains))
        return self.head.loss(nothing.joined(contexts) if self._abstains else contexts, spans)

    def predict(self, encoding: Encoding, examples: Sequence[Example]) -> list[dict[str, Any]]:
        nothing, contexts = self(encoding)
        best, silent = self.head.decode(contexts, self._longest), self.head.decode(nothing, 1)
        answers = []
        for example, offsets, (score, first, last), (rival, _, _) in zip(
            examples, _offsets(encoding, contexts), best, silent, strict=True
        ):
            start = int(offsets[first, 0])
            text = joined(example.texts[_CONTEXT])[start : offsets[last, 1]]
            if self._abstains and rival > score:
                answers.append({"text": "", "answer_start": -1})
            else:
                answers.append({"text": text.strip(), "answer_start": start + len(text) - len(text.lstrip())})
        return answers


def _offsets(encoding: Encoding, contexts: Ragged) -> list[Ints]:
    return np.split(encoding.offsets[encoding.segment == _CONTEXT], contexts.starts[1:])


class SpanReader(Reader):
    """The paper's: a linear layer on each piece. The input's first piece stands for no answer."""

    def __init__(self, width: int, settings: MRCSettings, *, abstains: bool) -> None:
        super().__init__(width, settings, abstains=abstains)
        self.norm = normalised(width, settings.dropout)

    def forward(self, encoding: Encoding) -> tuple[Ragged, Ragged]:
        pieces = encoding.pieces()
        first = pieces.cut(pieces.starts, np.ones_like(pieces.lengths))
        return first.map(self.norm), encoding.pieces(_CONTEXT).map(self.norm)


class Highway(nn.Linear):
    def __init__(self, width: int) -> None:
        super().__init__(width, 2 * width)

    def forward(self, input: Tensor) -> Tensor:
        changed, gate = super().forward(input).float().chunk(2, dim=-1)
        return torch.lerp(input.float(), changed.relu(), gate.sigmoid())


class BiDAF(Reader):
    """Seo et al. 2017, over pieces and so with no character CNN. Start and end both read [G ; M ; M2].

    The maximum over the context stands for no answer.
    """

    def __init__(self, width: int, settings: MRCSettings, *, abstains: bool) -> None:
        hidden, dropout = settings.hidden, settings.dropout
        super().__init__(12 * hidden, settings, abstains=abstains)
        inner = 2 * hidden
        self.pieces = normalised(width, dropout).extend(
            nn.Sequential(nn.Linear(width, inner), Highway(inner), Highway(inner))
        )
        self.contextual, self.flow = StackedBiLSTM(inner, hidden, 1, dropout), AttentionFlow(inner)
        self.modelling = StackedBiLSTM(4 * inner, hidden, 2, dropout)
        self.ending = StackedBiLSTM(inner, hidden, 1, dropout)

    def forward(self, encoding: Encoding) -> tuple[Ragged, Ragged]:
        questions, contexts = (
            self.contextual(encoding.pieces(segment).map(self.pieces)) for segment in (0, _CONTEXT)
        )
        g = self.flow(contexts, questions)
        m = self.modelling(g)
        states = Ragged(torch.cat([g.values, m.values, self.ending(m).values], dim=-1), g.lengths)
        return Ragged(states.maximum(), np.ones_like(g.lengths)), states
