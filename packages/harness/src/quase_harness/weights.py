"""Weights as safetensors."""

from collections.abc import Mapping
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from quase_harness.errors import FileError


def write_weights(weights: Mapping[str, Tensor], path: Path) -> None:
    # Each is copied, since safetensors refuses tensors that share memory, as an LSTM's do on a GPU.
    save_file({name: value.to("cpu", copy=True).contiguous() for name, value in weights.items()}, path)


def read_weights(path: Path) -> dict[str, Tensor]:
    try:
        return load_file(path)
    except (OSError, SafetensorError) as error:
        raise FileError(path, None, f"these weights cannot be read: {error}") from None
