"""The device and the precision that models run with."""

import random
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
import torch
from pydantic import BaseModel, Field

from quase_harness.errors import UsageError


class Runtime(BaseModel, frozen=True):
    device: str = Field(exclude=True)
    """Left out of a step's name, since `cuda:0` and `cuda:1` do the same work."""
    kind: str
    precision: str

    @classmethod
    def choose(cls, device: str = "auto", precision: str = "auto") -> Runtime:
        if device == "auto":
            device = "cuda" if torch.cuda.is_available() else "cpu"
        available = ["cpu"]
        if device != "cpu" and (count := torch.cuda.device_count()):
            available += ["cuda", *(f"cuda:{index}" for index in range(count))]
        if device not in available:
            raise UsageError(f"There is no device '{device}' here. Choices: auto, {', '.join(available)}.")
        if precision == "auto":
            precision = "bf16" if has_native_bf16(device) else "fp32"
        return cls(device=device, kind=torch.device(device).type, precision=precision)

    @property
    def dtype(self) -> torch.dtype:
        return torch.bfloat16 if self.precision == "bf16" else torch.float32

    def autocast(self) -> AbstractContextManager[Any]:
        return torch.autocast(self.kind, torch.bfloat16, enabled=self.precision == "bf16")


def has_native_bf16(device: str) -> bool:
    """Emulated bf16 is slower than fp32."""
    if device == "cpu":
        return bool(torch.cpu._is_avx512_bf16_supported())
    return torch.cuda.get_device_capability(device)[0] >= 8


def seed_everything(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    torch.manual_seed(seed)
