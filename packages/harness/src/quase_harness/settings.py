"""The typed settings that `--set section.key=value` changes."""

import math
from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, ValidationError

from quase_harness.errors import UsageError, unknown_name

Layers = Literal["upper", "top", "learned"]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @classmethod
    def parse(cls, values: Mapping[str, Any], prefix: str = "") -> Self:
        """Validate what a user gave; `prefix` is the section that messages put before each key."""
        for key in values:
            if key not in cls.model_fields:
                raise unknown_name("setting", prefix + key, (prefix + name for name in cls.model_fields))
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            problem = error.errors()[0]
            cause = problem["msg"].removeprefix("Value error, ")
            where = f"{prefix}{problem['loc'][0]} = {problem['input']!r}: " if problem["loc"] else ""
            raise UsageError(f"{where}{cause}") from None

    def changed(self, values: Mapping[str, Any], prefix: str = "") -> Self:
        return self.parse({**self.model_dump(), **values}, prefix)


class Schedule(Settings):
    """AdamW with a linear warm-up and a linear decay."""

    learning_rate: PositiveFloat = 1e-3
    warmup: float = Field(default=0.1, ge=0, lt=1)
    weight_decay: float = Field(default=0.01, ge=0)
    max_grad_norm: PositiveFloat = 1.0


class EncoderSettings(Settings):
    """Section `pretrain`. An encoder subclasses this to add its architecture, `epochs` and a `Schedule`."""

    seed: int = Field(default=0, ge=0, lt=2**32)


class TaskSettings(Schedule):
    """Section `task`. A task subclasses this to add the sizes of its models."""

    epochs: PositiveInt | None = None
    """If not given, as many as make `steps` steps, between `min_epochs` and `max_epochs`."""
    steps: PositiveInt = 2000
    min_epochs: PositiveInt = 10
    max_epochs: PositiveInt = 50
    batch_words: PositiveInt = 200
    encoder_learning_rate: PositiveFloat = 5e-5
    """The encoder's rate under `--tune finetune`."""

    def epochs_for(self, steps_per_epoch: int) -> int:
        wanted = max(math.ceil(self.steps / steps_per_epoch), self.min_epochs)
        return self.epochs or min(wanted, self.max_epochs)


class FeatureSettings(Settings):
    """Section `features`."""

    layers: Layers = "upper"
    """The mean of the upper two thirds of the layers, the top layer, or a learned mix of all."""
    disk_cap_gb: float = Field(default=8, ge=0)
    """The frozen features of a split that would take more than this are computed live."""
    whole_split_words: int = Field(default=50_000, ge=0)
    """A split of more words, of which a run uses little, is encoded only where it is used."""
