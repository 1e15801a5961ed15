"""An interrupted command goes on from its last checkpoint, and ends as an unbroken one does."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import torch

from devices import GPU
from quase_harness import batching, resuming, weights
from quase_harness.runtime import Runtime, seed_everything
from quase_harness.settings import Schedule
from quase_harness.training import Trainer

OPTIONS = "--source qamr --encoder s-quase --task ner --train-size 60 --train-size 80 --sample --seeds 1"
SETTINGS = (
    "--qa-pairs 400 --device cpu --set pretrain.dropout=0.1 --set pretrain.epochs=3 --set task.epochs=15"
)


def outcome(document):
    return [
        (
            cell["gain"],
            cell["qa"],
            [path.read_bytes() for path in sorted(Path(cell["model"]).rglob("*.safetensors"))],
        )
        for cell in document["cells"]
    ]


def train(device, stop_after=None):
    seed_everything(0)
    model = torch.nn.Sequential(torch.nn.Linear(2, 8), torch.nn.Dropout(0.3), torch.nn.Linear(8, 1)).to(
        device
    )
    inputs, steps = torch.randn(7, 2, device=device), []

    def loss(batch):
        if len(steps) == stop_after:
            raise KeyboardInterrupt
        steps.append(batch)
        return (model(inputs[batch]) - random.random() - np.random.rand()).square().mean()

    report = Trainer(
        model=model,
        batches=lambda rng: batching.by_length([1] * 7, 3, rng),
        loss=loss,
        epochs=3,
        schedule=Schedule(learning_rate=0.1),
        runtime=Runtime.choose(device, "fp32"),
        seed=0,
        before_epoch=lambda epoch: model[0].requires_grad_(epoch != 1),
        dev_score=lambda: -model[2].bias.item(),
    ).train()
    return len(steps), (
        report.steps,
        report.losses,
        report.dev_scores,
        [each.tolist() for each in model.parameters()],
    )


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=GPU)])
def test_training_goes_on_from_any_step(tmp_path, monkeypatch, device):
    monkeypatch.setenv("HARNESS_CHECKPOINT_SECONDS", "0")
    steps, unbroken = train(device)
    for stop in range(steps):
        with resuming.kept_in(tmp_path / str(stop)), pytest.raises(KeyboardInterrupt):
            train(device, stop)
        with resuming.kept_in(tmp_path / str(stop)):
            assert train(device) == (steps - stop, unbroken)


def test_a_damaged_checkpoint_is_passed_over(tmp_path):
    (tmp_path / "loop-1.safetensors").write_bytes(b"half")
    with resuming.kept_in(tmp_path):
        resumed = train("cpu")
    assert resumed == train("cpu")


@pytest.fixture
def start(backbone):
    started = []

    def start(home, **environment):
        options = [*OPTIONS.split(), *SETTINGS.split(), "--backbone", backbone(), "--json"]
        started.append(
            subprocess.Popen(
                [sys.executable, "-m", "quase_harness", "matrix", *options],
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
                env=os.environ | {"HARNESS_HOME": str(home), "OMP_NUM_THREADS": "1", **environment},
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        )
        return started[-1]

    yield start
    for process in started:
        process.kill()


def test_killed_commands_end_as_two_unbroken_ones_that_share_a_store(start, home, tmp_path):
    for kind, stop in (("encoder", signal.SIGKILL), ("fit", signal.SIGINT)):
        process = start(home, HARNESS_CHECKPOINT_SECONDS="0")
        while not list(home.glob(f"steps/{kind}/*.resume/loop-1.safetensors")):
            assert process.poll() is None, process.communicate()[1]
            time.sleep(0.005)
        process.send_signal(stop)
        log = process.communicate()[1]
        assert "Traceback" not in log
    assert "Going on from the checkpoint" in log
    resumed, log = start(home).communicate()
    assert "Going on from the checkpoint" in log
    assert not list(home.glob("steps/*/*.resume"))

    for process in [start(tmp_path / "shared") for _ in range(2)]:
        assert outcome(json.loads(process.communicate()[0])) == outcome(json.loads(resumed))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no device that is always full")
def test_a_full_disk_keeps_the_last_checkpoint(matrix, monkeypatch, tmp_path, capfd):
    monkeypatch.setenv("HARNESS_CHECKPOINT_SECONDS", "0")
    save, room = weights.save_file, iter(range(3))

    def save_until_full(tensors, path):
        if next(room, None) is None:
            Path("/dev/full").write_bytes(b"weights")
        save(tensors, path)

    with monkeypatch.context() as full:
        full.setattr(weights, "save_file", save_until_full)
        assert "found the disk full" in matrix()["cells"][0]["error"]
    resumed = matrix()
    assert "checkpoint after training step 3" in capfd.readouterr().err
    monkeypatch.setenv("HARNESS_HOME", str(tmp_path / "unbroken"))
    assert outcome(matrix()) == outcome(resumed)
