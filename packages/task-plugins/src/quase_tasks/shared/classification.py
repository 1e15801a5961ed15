"""A model that gives each example one label."""

from collections.abc import Sequence

from torch import Tensor

from quase_harness.data import Example
from quase_harness.encoding import Encoding
from quase_harness.models import TaskModel
from quase_tasks.shared.layers import Classifier


class ExampleClassifier(TaskModel):
    """`forward(encoding, examples)` gives a vector for each example."""

    classifier: Classifier

    def loss(self, encoding: Encoding, examples: Sequence[Example]) -> Tensor:
        return self.classifier.loss(self(encoding, examples), [example.target for example in examples])

    def predict(self, encoding: Encoding, examples: Sequence[Example]) -> list[str]:
        return self.classifier.decode(self(encoding, examples))
