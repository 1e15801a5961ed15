"""s-QuASE Model V on BERT-base and real QAMR, with the backbone being tuned and dropout on."""

import os
import random
from dataclasses import replace
from pathlib import Path

import pytest

from peer import PlainLoop
from quase_harness.checkpoint import Checkpoint
from quase_harness.data import Context
from quase_harness.registry import installed
from quase_harness.runtime import Runtime

BACKBONE = "bert-base-uncased"
QUESTIONS_PER_SENTENCE = 13  # the average of QAMR's training split
SENTENCES = 30
PEER_STEPS = 4
ROUNDS = 3


@pytest.fixture(scope="module")
def contexts():
    if "HARNESS_DATA" not in os.environ:
        pytest.skip("HARNESS_DATA is not set")
    folder, rng = Path(os.environ["HARNESS_DATA"], "qamr"), random.Random(0)
    records = installed().sources["qamr"].read(folder / "filtered/test.tsv", folder / "wiki-sentences.tsv")
    return [
        replace(each, questions=rng.sample(each.questions, QUESTIONS_PER_SENTENCE))
        for each in records
        if isinstance(each, Context) and len(each.questions) >= QUESTIONS_PER_SENTENCE
    ]


@pytest.fixture(scope="module")
def loops(contexts):
    runtime, plugin = Runtime.choose(), installed().encoders["s-quase"]
    settings = plugin.settings("paper", False).changed({"epochs": 1, "learning_rate": 1e-5})
    model = plugin.build(Checkpoint.resolve(BACKBONE), settings).to(runtime.device)
    by_length = sorted(contexts, key=lambda context: len(context.text))
    spread = [by_length[int((number + 0.5) / SENTENCES * len(by_length))] for number in range(SENTENCES)]

    # Unlike the peers', the harness's time includes tokenising and setting up the optimiser.
    loops = {"harness": lambda: plugin.pretrain(model, spread, settings, runtime).items}
    for attention in ("sdpa", "eager"):
        loops[f"plain-{attention}"] = PlainLoop(
            BACKBONE,
            contexts,
            runtime,
            attention=attention,
            batch_pairs=settings.batch_pairs,
            steps=PEER_STEPS,
        )
    for loop in loops.values():
        loop()  # builds the kernels
    return loops


@pytest.mark.parametrize("loop", ["harness", "plain-sdpa", "plain-eager"])
@pytest.mark.parametrize("turn", range(ROUNDS))  # the loops take turns, since a machine's speed drifts
def test_model_v(benchmark, loops, rates, loop, turn):
    pairs = benchmark.pedantic(loops[loop], rounds=1)
    assert pairs
    benchmark.extra_info["pairs_per_second"] = pairs / benchmark.stats["mean"]
    rates[loop].append(benchmark.extra_info["pairs_per_second"])
