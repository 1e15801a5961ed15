"""The backbone as it is: the baseline, and the base of both QuASE encoders."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

from torch import Tensor

from quase_encoders.alignment import Row
from quase_encoders.backbone import Backbone
from quase_harness.data import Input
from quase_harness.encoding import Encoding
from quase_harness.errors import FileError
from quase_harness.models import EncoderModel
from quase_harness.nn.mixing import select_layers
from quase_harness.settings import Layers
from quase_harness.weights import read_weights, write_weights

_ADDED = "added.safetensors"


class Bert(EncoderModel):
    reads_pairs_apart: ClassVar[bool] = False

    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.backbone = backbone

    def forward(self, inputs: Sequence[Input], layers: Layers = "upper") -> Encoding:
        return self.backbone.encode(inputs, partial(self.read, layers=layers), apart=self.reads_pairs_apart)

    def read(self, rows: Sequence[Row], layers: Layers) -> Tensor:
        return self.backbone.read(rows, partial(select_layers, layers=layers)).values

    def save(self, folder: Path) -> None:
        self.backbone.save(folder)
        write_weights(self._added_weights(), folder / _ADDED)

    def load_added_weights(self, folder: Path) -> None:
        weights = read_weights(folder / _ADDED)
        if missing := sorted(self._added_weights().keys() - weights.keys()):
            raise FileError(folder / _ADDED, None, f"it lacks weights such as {missing[0]}")
        self.load_state_dict(weights, strict=False)

    def _added_weights(self) -> dict[str, Tensor]:
        return {name: value for name, value in self.state_dict().items() if not name.startswith("backbone.")}
