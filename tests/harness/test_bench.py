import json

import pytest
import torch

import quase_harness
from quase_harness import UsageError, memory
from quase_harness.timing.arithmetic import Products


@pytest.fixture
def bench(backbone):
    return lambda **options: quase_harness.bench(backbone=backbone(), seconds=0, device="cpu", **options)


def test_every_encoder_is_timed_and_nothing_is_stored(bench, home):
    document = bench(qa_pairs=20)
    work = {(case["name"], case["work"]) for case in document["cases"]}
    asking = {
        (name, each) for name in ("s-quase", "p-quase") for each in ("encoding", "answering", "pre-training")
    }
    assert work == {("bert", "encoding"), *asking}
    assert all(case["per_second"] > 0 < case["peak_memory"]["host"] for case in document["cases"])
    assert "synthetic" in document["notes"][0]
    assert not home.exists()


@pytest.mark.parametrize(
    "options", [{"task": "te"}, {"task": "srl", "encoder": "s-quase", "model": "strong"}]
)
def test_a_task_is_timed(bench, options):
    training, predicting = bench(**options, train_size=4)["cases"]
    assert (training["work"], predicting["work"]) == ("training", "predicting")
    assert training["items"] == predicting["items"] > 4
    assert training["share_of_matmul"] > 0


def test_the_users_own_text_is_timed(harness, backbone, write):
    file = write("own.conll", "".join(f"Mia B-person\nleft O\nw{number} O\n\n" for number in range(10)))
    command = ("bench", "--task=ner", f"--train={file}", f"--backbone={backbone()}", "--seconds=0")
    document = json.loads(harness(*command, "--json").stdout)
    assert (document["cases"][0]["items"], document["notes"]) == (8 * 3, [])
    assert "predicting" in harness(*command).stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "strong"}, "--model needs --task"),
        ({"encoder": "bret"}, "bert"),
        ({"seconds": -1}, "zero or more"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(UsageError, match=message):
        quase_harness.bench(**options)


def test_a_cell_records_its_speed_and_memory(run):
    result = run()
    assert result["cost"]["peak_memory"]["host"] == max(
        step["peak_memory"]["host"] for step in result["steps"]
    )
    timed = {step["id"].partition("/")[0] for step in result["steps"] if step["per_second"]}
    assert timed == {"encoder", "fit"}


def test_the_peak_is_in_bytes():
    with memory.peak() as most:
        held = torch.ones(2**24)
    assert most["host"] > held.nbytes


def test_arithmetic_is_counted_forward_and_backward():
    states = torch.ones(2, 5, 8, requires_grad=True)
    for layer, weights in ((torch.nn.Linear(8, 3), 8 * 3), (torch.nn.LSTM(8, 3), 4 * 3 * (8 + 3))):
        with Products() as products:
            layer(states)[0].sum().backward()
        assert products.flops == 6 * 10 * weights
