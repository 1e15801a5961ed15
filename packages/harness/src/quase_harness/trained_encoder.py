"""An encoder together with the folder that it is kept in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import torch

from quase_harness import memory, registry, saved
from quase_harness.checkpoint import Checkpoint
from quase_harness.data import Context, Input, Question
from quase_harness.encoding import Encoding
from quase_harness.errors import RunError, UsageError
from quase_harness.models import EncoderModel
from quase_harness.plugins import Encoder, QAEncoder
from quase_harness.runtime import Runtime
from quase_harness.settings import EncoderSettings, Layers


@dataclass(frozen=True)
class TrainedEncoder:
    plugin: Encoder[Any]
    model: EncoderModel
    backbone: Checkpoint
    settings: EncoderSettings
    runtime: Runtime

    @classmethod
    def load(cls, folder: Path, runtime: Runtime) -> Self:
        memory.keep_freed()
        about = saved.description(folder)
        plugin = registry.installed().encoders[about["encoder"]]
        backbone = Checkpoint(**about["backbone"])
        # A setting that is newer than the folder takes its field's default, not that of a recipe.
        settings = type(plugin.settings("fast", False)).parse(about["settings"])
        model = plugin.load(folder, backbone, settings).to(runtime.device).eval()
        return cls(plugin, model, backbone, settings, runtime)

    def save(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self.plugin.save(self.model, folder)
        saved.describe(
            folder,
            encoder=self.plugin.name,
            backbone=dict(self.backbone),
            settings=self.settings.model_dump(),
        )

    def encode(self, inputs: Sequence[Input], layers: Layers = "upper") -> Encoding:
        """Frozen vectors of inputs such as `(text,)` or `(first, second)`."""
        if not inputs or any(isinstance(texts, str) or len(texts) not in (1, 2) for texts in inputs):
            raise UsageError("encode takes a list of inputs, each of which is (text,) or (first, second).")
        with torch.no_grad(), self.runtime.autocast():
            encoding: Encoding = self.model(inputs, layers)
        if not encoding.vectors.isfinite().all():
            raise RunError(f"The encoder '{self.plugin.name}' gave vectors that are not finite.")
        return replace(encoding, vectors=encoding.vectors.to(self.runtime.dtype))

    def answer(self, question: str, context: str) -> str:
        return self.answer_all([Context(context, [Question(question, ())])])[0]

    def answer_all(self, contexts: Sequence[Context]) -> list[str]:
        if not isinstance(self.plugin, QAEncoder):
            raise UsageError(f"The encoder '{self.plugin.name}' was not trained to answer questions.")
        with torch.no_grad(), self.runtime.autocast():
            return self.plugin.answer(self.model, contexts, self.settings)
