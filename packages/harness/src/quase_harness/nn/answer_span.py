"""The head that points at an answer's first and last piece."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from quase_harness.nn.ragged import Ints, Ragged, on_device


def covering(offsets: Ints, start: int, end: int) -> tuple[int, int]:
    """The first and the last piece of the characters `[start, end)`; `offsets` is [pieces, 2]."""
    last = max(int(offsets[:, 0].searchsorted(end)) - 1, 0)
    return min(int(offsets[:, 1].searchsorted(start, side="right")), last), last


def span_loss(logits: Tensor, spans: Sequence[tuple[int, int]]) -> Tensor:
    """The mean of the start and end cross-entropies. A span is its first and last piece."""
    return functional.cross_entropy(logits, on_device(spans, logits.device))


class AnswerSpanHead(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.output = nn.Linear(width, 2)
        nn.init.normal_(self.output.weight, std=0.02)
        nn.init.zeros_(self.output.bias)

    def forward(self, contexts: Ragged) -> Tensor:
        """Start and end logits, [contexts, longest, 2]. Padding can take no probability."""
        with torch.autocast(contexts.values.device.type, enabled=False):  # bf16 logits would tie
            logits = self.output(contexts.values.to(self.output.weight.dtype)).float()
        return Ragged(logits, contexts.lengths).padded(-math.inf)

    def loss(self, contexts: Ragged, spans: Sequence[tuple[int, int]]) -> Tensor:
        return span_loss(self(contexts), spans)

    def decode(self, contexts: Ragged, longest: int) -> list[tuple[float, int, int]]:
        """The score, first piece and last piece of each context's best span of at most `longest`."""
        start, end = self(contexts).unbind(-1)
        ends = functional.pad(end, (0, longest - 1), value=-math.inf).unfold(1, longest, 1)
        scores, best = (start.unsqueeze(-1) + ends).flatten(1).max(1)  # over [first piece, length - 1]
        first = best // longest
        return list(zip(scores.tolist(), first.tolist(), (first + best % longest).tolist(), strict=True))
