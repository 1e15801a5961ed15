"""What a device needs of a training step. A `meta` tensor has no values, so reading one back is an error."""

from contextlib import nullcontext

import pytest
import torch

from devices import on_a_gpu
from quase_encoders.objective import Objective
from quase_encoders.pairs import ask_all
from quase_harness.data import Context, Example, Question
from quase_harness.registry import installed
from quase_harness.runtime import Runtime

CONTEXTS = [Context("Mia left the village", [Question("Who left?", [(0, 3)])] * 2)]
# Coreference chooses its mentions on the host, once for each document.
MODELS = [(task.name, model) for task in installed().tasks for model in task.models if task.name != "coref"]
RECIPES = [("s-quase", "fast"), ("s-quase", "paper"), ("p-quase", "fast")]


def pretraining_step(build, encoder, recipe, device):
    model, _, settings = build(encoder, recipe=recipe)
    pairs = [pair for asked in ask_all(model, CONTEXTS, settings) for pair in asked.training_pairs()]
    objective = Objective(model, pairs, settings).to(device).train()
    return model, lambda: objective(pairs)


def task_step(build, name, model, device):
    task, encoder = installed().tasks[name], build()[0].to(device).train()
    examples = [each for each in task.read(task.sample["train"]) if isinstance(each, Example)][:3]
    labels = sorted({label for example in examples for label in task.labels(example)})
    head = task.build(model, 32, labels, task.settings(model, "finetune", True)).to(device)
    return encoder, lambda: head.loss(encoder([each.texts for each in examples]), examples)


STEPS = [*((pretraining_step, *each) for each in RECIPES), *((task_step, *each) for each in MODELS)]


def has_gradients(model):
    return model.backbone.model.encoder.layer[0].output.dense.weight.grad is not None


@pytest.mark.parametrize(("step", "name", "variant"), STEPS)
def test_a_training_step_reads_nothing_back(build, monkeypatch, step, name, variant):
    model, loss = step(build, name, variant, "meta")
    monkeypatch.setattr(torch, "autocast", lambda *_, **__: nullcontext())  # which knows no such device
    monkeypatch.setattr(torch, "is_autocast_enabled", lambda *_: False)
    loss().backward()
    assert has_gradients(model)


@on_a_gpu
@pytest.mark.parametrize(("step", "name", "variant"), STEPS)
def test_a_training_step_never_waits_for_the_gpu(build, step, name, variant):
    model, loss = step(build, name, variant, "cuda")
    try:
        for mode in ("default", "error"):  # compiling may wait
            torch.cuda.set_sync_debug_mode(mode)
            with Runtime.choose().autocast():
                value = loss()
            value.backward()
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert has_gradients(model)
    assert value.isfinite()


@pytest.mark.parametrize(("native", "precision"), [(True, "bf16"), (False, "fp32")])
def test_auto_takes_bf16_only_where_the_cpu_has_it(monkeypatch, native, precision):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: native)
    assert Runtime.choose("cpu").precision == precision
