"""A task model on top of its encoders."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

import torch
from pydantic import BaseModel
from torch import nn

from quase_harness import batching, registry, saved
from quase_harness.data import Example, length
from quase_harness.encoding import Encoding
from quase_harness.errors import UsageError
from quase_harness.features import StoredFeatures
from quase_harness.nn.mixing import ScalarMix
from quase_harness.nn.ragged import on_device
from quase_harness.plugins import TargetTask
from quase_harness.runtime import Runtime
from quase_harness.settings import Layers
from quase_harness.trained_encoder import TrainedEncoder
from quase_harness.weights import read_weights, write_weights

_WEIGHTS = "task.safetensors"
_WORDS_PER_PREDICTION = 2000


class Design(BaseModel, frozen=True):
    """All that it takes to build a task model again."""

    task: str
    model: str
    tune: str
    layers: Layers
    labels: list[str]
    shapes: list[list[int]]
    """Of one piece's vectors from each encoder: [width], or [layers, width] for a learned mix."""
    settings: dict[str, Any]


@dataclass(frozen=True)
class Items:
    """Examples, and the stored features of their rows where there are any."""

    examples: Sequence[Example]
    rows: Sequence[int] = ()
    features: Sequence[StoredFeatures] = ()


class Encoders:
    """The encoders side by side. Each is loaded only if stored features do not stand in for it."""

    def __init__(self, folders: Sequence[Path], layers: Layers, runtime: Runtime) -> None:
        self._count, self._layers = len(folders), layers
        self.get: Callable[[int], TrainedEncoder] = cache(
            lambda index: TrainedEncoder.load(folders[index], runtime)
        )

    def encode(self, items: Items, batch: Sequence[int], *, tuned: bool = False) -> list[Encoding]:
        inputs = [items.examples[index].texts for index in batch]
        encodings = []
        for number in range(self._count):
            if items.features and items.features[number]:
                encodings.append(items.features[number][[items.rows[index] for index in batch]])
            elif tuned:
                encodings.append(self.get(number).model(inputs, self._layers))
            else:
                encodings.append(self.get(number).encode(inputs, self._layers))
        return encodings


class TrainedModel(nn.Module):
    def __init__(self, task: TargetTask, design: Design, encoders: Encoders, runtime: Runtime) -> None:
        super().__init__()
        self.design, self.encoders, self.runtime = design, encoders, runtime
        settings = type(task.settings(design.model, design.tune, False)).parse(design.settings)
        self.mixes = nn.ModuleList(
            ScalarMix(shape[0]) if shape[1:] else nn.Identity() for shape in design.shapes
        )
        width = sum(shape[-1] for shape in design.shapes)
        self.head = task.build(design.model, width, design.labels, settings)
        self.to(runtime.device)

    @classmethod
    def load(cls, folder: Path, runtime: Runtime) -> Self:
        design = Design.model_validate(saved.description(folder))
        folders = [encoder_folder(folder, number) for number in range(len(design.shapes))]
        encoders = Encoders(folders, design.layers, runtime)
        model = cls(registry.installed().tasks[design.task], design, encoders, runtime)
        model.load_state_dict(read_weights(folder / _WEIGHTS))
        return model.eval()

    def save(self, folder: Path) -> None:
        """Write all but the encoders."""
        write_weights(self.state_dict(), folder / _WEIGHTS)
        saved.describe(folder, **self.design.model_dump())

    def loss(self, items: Items, batch: Sequence[int]) -> torch.Tensor:
        encoding = self._combine(self.encoders.encode(items, batch, tuned=self.design.tune == "finetune"))
        return self.head.loss(encoding, [items.examples[index] for index in batch])

    def predict(self, examples: Sequence[Example]) -> list[Any]:
        """A prediction for each example, in the form of the task's targets."""
        if not all(isinstance(each, Example) and not isinstance(each.texts, str) for each in examples):
            raise UsageError("predict takes a list of Example((text,)) or Example((first, second)).")
        return self.predict_items(Items(examples))

    def predict_items(self, items: Items) -> list[Any]:
        predictions: dict[int, Any] = {}
        lengths = [length(example.texts) for example in items.examples]
        with torch.no_grad(), self.runtime.autocast():
            for batch in batching.by_length(lengths, _WORDS_PER_PREDICTION):
                encoding = self._combine(self.encoders.encode(items, batch))
                blind = [replace(items.examples[index], target=None) for index in batch]
                predictions.update(zip(batch, self.head.predict(encoding, blind), strict=True))
        return [predictions[index] for index in range(len(lengths))]

    def _combine(self, encodings: Sequence[Encoding]) -> Encoding:
        vectors = [
            mix(on_device(each.aligned_to(encodings[0]), torch.device(self.runtime.device)).float())
            for mix, each in zip(self.mixes, encodings, strict=True)
        ]
        return replace(encodings[0], vectors=torch.cat(vectors, dim=-1))


def encoder_folder(model: Path, number: int) -> Path:
    return model / f"encoder-{number}"
