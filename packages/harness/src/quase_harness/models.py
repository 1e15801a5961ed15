"""The two kinds of torch module that plugins build."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from torch import Tensor, nn

from quase_harness.data import Example, Input
from quase_harness.encoding import Encoding
from quase_harness.settings import Layers


class EncoderModel(nn.Module, ABC):
    @abstractmethod
    def forward(self, inputs: Sequence[Input], layers: Layers = "upper") -> Encoding:
        """Encode inputs of any length. What else is in the batch makes no difference.

        An encoder with several layers passes them and `layers` to `nn.mixing.select_layers`.
        """


class TaskModel(nn.Module, ABC):
    @abstractmethod
    def loss(self, encoding: Encoding, examples: Sequence[Example]) -> Tensor:
        """A scalar. A batch with no targets gives a zero that still depends on some weight."""

    @abstractmethod
    def predict(self, encoding: Encoding, examples: Sequence[Example]) -> list[Any]:
        """A prediction for each example, in the form of its target."""
