"""The edge probe of Tenney et al. (2019), with a softmax over the labels."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
import torch
from torch import Tensor, nn

from quase_harness.data import Example
from quase_harness.encoding import Encoding
from quase_harness.errors import UsageError
from quase_harness.models import TaskModel
from quase_harness.nn.dropout import Dropout
from quase_tasks.amr_probe import ProbeSettings
from quase_tasks.shared.layers import Classifier, normalised


class EdgeProbe(TaskModel):
    """Each end has its own projection and attentive pooling. It sees no word outside the two spans."""

    def __init__(self, width: int, labels: Sequence[str], settings: ProbeSettings) -> None:
        super().__init__()
        size = settings.projection
        self.words = normalised(width, settings.dropout)
        self.projections = nn.ModuleList(nn.Linear(width, size) for _ in range(2))
        self.attentions = nn.ModuleList(nn.Linear(size, 1) for _ in range(2))
        self.hidden = nn.Sequential(
            nn.Linear(2 * size, settings.hidden),
            nn.ReLU(),
            Dropout(settings.dropout),
            nn.Linear(settings.hidden, 2 * size),
            nn.ReLU(),
        )
        self.classifier = Classifier(2 * size, labels)

    def forward(self, encoding: Encoding, examples: Sequence[Example]) -> Tensor:
        """[edges, 2 * projection]"""
        if any(example.given is None for example in examples):
            raise UsageError("An example for the probe needs `given`: a pair of spans for each edge.")
        words = encoding.words().map(self.words)
        spans = np.concatenate(
            [
                np.array(each.given, dtype=np.int64).reshape(-1, 2, 2) + start
                for each, start in zip(examples, words.starts, strict=True)
            ]
        )  # [edges, end of the edge, first word or the one after the last]
        ends = []
        for (starts, stops), projection, attention in zip(
            spans.transpose(1, 2, 0), self.projections, self.attentions, strict=True
        ):
            projected = words.cut(starts, stops - starts).map(projection)
            ends.append(projected.attended(attention(projected.values)))
        vectors: Tensor = self.hidden(torch.cat(ends, dim=-1))
        return vectors

    def loss(self, encoding: Encoding, examples: Sequence[Example]) -> Tensor:
        return self.classifier.loss(
            self(encoding, examples), [label for each in examples for label in each.target]
        )

    def predict(self, encoding: Encoding, examples: Sequence[Example]) -> list[list[str]]:
        labels = iter(self.classifier.decode(self(encoding, examples)))
        return [list(islice(labels, len(example.given))) for example in examples]
