"""The loss of pre-training."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from quase_encoders.frozen import FrozenBackbone
from quase_encoders.pointer import Pointer
from quase_encoders.qa_model import Pair, QAModel
from quase_encoders.recipes import PretrainSettings, SQuASESettings
from quase_harness.nn.answer_span import span_loss
from quase_harness.nn.mixing import select_layers


class Objective(nn.Module):
    """The model's own answer, and under s-QuASE's `pointer_weight` the pointer's too."""

    def __init__(self, model: QAModel, pairs: Sequence[Pair], settings: PretrainSettings) -> None:
        super().__init__()
        self.model, self._weight = model, 0.0
        if isinstance(settings, SQuASESettings) and settings.backbone_epochs != 0:
            self._weight = settings.pointer_weight
        embeddings = model.backbone.model.get_input_embeddings().weight
        self.pointer = Pointer(model.backbone.width, embeddings, pairs) if self._weight else None

    def forward(self, batch: Sequence[Pair], frozen: FrozenBackbone | None = None) -> Tensor:
        model, answers = self.model, [pair.answer for pair in batch]
        if frozen or self.pointer is None:
            return model.head.loss(model.ask(batch, frozen), answers)
        rows = model.rows(batch)
        both = model.backbone.read(rows, self._two_readings)  # [pieces, 2, d]
        asked, upper = both.map(lambda each: each[:, 0]), both.map(lambda each: each[:, 1])
        pointed = span_loss(self.pointer(batch, rows, upper), answers)
        return model.head.loss(model.interact(batch, rows, asked), answers) + self._weight * pointed

    def _two_readings(self, layers: Sequence[Tensor]) -> Tensor:
        """The interaction layer reads the first. The pointer reads the second, as tasks do."""
        return torch.stack([layers[self.model.asked_layer].float(), select_layers(layers, "upper")], dim=1)
