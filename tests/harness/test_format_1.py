"""What release 0.1.0 stored still opens, and means the same.

`format_1.jsonl` has what that release wrote for each kind of model: its description, its weights' shapes,
and what it computed with weights that are made from their names. `format_1_result.json` is the result
of one of its runs. Never write either again.
"""

import json
import zlib
from pathlib import Path

import numpy as np
import pytest
import torch

import quase_harness
from quase_harness.data import Example, length
from quase_harness.encoding import Encoding
from quase_harness.store import copy_files
from quase_harness.weights import read_weights, write_weights

STORED = [json.loads(line) for line in Path(__file__).with_name("format_1.jsonl").read_text().splitlines()]


def made_from(name, shape):
    values = np.random.RandomState(zlib.crc32(name.encode())).normal(
        0, 0.3, shape
    )  # a stream that never changes
    return torch.from_numpy(values).float()


def computed(stored, folder, backbone):
    weights = {name: made_from(name, shape) for name, shape in stored["shapes"].items()}
    if "encoder" in stored["about"]:
        copy_files(backbone, folder)
        own = read_weights(backbone / "model.safetensors")
        write_weights(
            {name: made_from(name, each.shape) for name, each in own.items()}, folder / "model.safetensors"
        )
    write_weights(weights, folder / stored["file"])
    (folder / "quase.json").write_text(json.dumps(stored["about"]))
    model = quase_harness.load(folder, device="cpu", precision="fp32")
    if "encoder" in stored["about"]:
        return model.encode([("who ?", "a b c")]).vectors[:, 0].tolist()
    example = Example(*stored["example"])
    encoding = Encoding.of_words(made_from("words", (length(example.texts), 8)), [example.texts])
    return [model.head.loss(encoding, [example]).item()]


@pytest.mark.parametrize("stored", STORED, ids=lambda stored: stored["name"])
def test_a_stored_model_computes_what_it_did(stored, tmp_path, backbone):
    assert computed(stored, tmp_path, backbone()) == pytest.approx(stored["computed"], rel=1e-3, abs=1e-4)


@pytest.mark.parametrize("format", ["table", "markdown", "latex", "csv", "html"])
def test_a_stored_result_is_reported_whole(format):
    file = Path(__file__).with_name("format_1_result.json")
    stored, report = json.loads(file.read_text()), quase_harness.report(file, format=format)
    (cell,) = report["cells"]
    assert stored.pop("gain").items() <= cell["gain"].items()
    assert stored.items() <= cell.items()
    assert "-2.99" in report["text"]
