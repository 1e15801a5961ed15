import json

import numpy as np
import pytest
import torch
from scipy.optimize import minimize_scalar

import quase_harness
from quase_harness import UsageError
from quase_harness.logme import logme


@pytest.fixture
def small(backbone):
    return {"sample": True, "backbone": backbone(), "qa_pairs": 60, "device": "cpu", "precision": "fp32"}


def problem(rows, width, signal):
    rng = np.random.default_rng(0)
    labels = rng.choice(3, rows, p=[0.6, 0.3, 0.1])
    features = rng.normal(size=(rows, width)) + signal * rng.normal(size=(3, width))[labels]
    return torch.from_numpy(features), list(map(str, labels))


@pytest.mark.parametrize(("rows", "width"), [(60, 8), (30, 40)])
def test_logme_is_the_best_gaussian_evidence(rows, width):
    features, labels = problem(rows, width, 0.4)
    centred = (features - features.mean(0)).numpy()
    expected = 0
    for label in set(labels):
        target = np.array([each == label for each in labels], dtype=float)
        y = target - target.mean()

        def loss(log_scale, y=y):
            covariance = np.eye(rows) + np.exp(log_scale) * centred @ centred.T
            unexplained = y @ np.linalg.solve(covariance, y) / (y @ y)
            return (np.log(unexplained) + np.linalg.slogdet(covariance)[1] / (rows - 1)) / 2

        expected -= target.mean() * minimize_scalar(loss, bounds=(-20, 5), method="bounded").fun
    assert logme(features, labels) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("rows", "width"), [(500, 20), (100, 300)])
def test_logme_rises_with_the_signal_and_not_with_noise(rows, width):
    none, weak, strong = (logme(*problem(rows, width, signal)) for signal in (0, 0.3, 1))
    assert none == pytest.approx(0, abs=0.04)
    assert none + 0.02 < weak < strong
    assert logme(torch.ones(rows, width), problem(rows, width, 0)[1]) == 0


@pytest.mark.parametrize("task", ["srl", "sdp", "ner", "re", "coref", "te", "mrc", "amr-probe"])
def test_every_task_is_ranked_without_being_trained(task, small, home):
    ranking = quase_harness.rank(task=task, source=["qamr", "qa-re"], **small)["ranking"]
    assert {each["encoder"] for each in ranking} == {"p-quase" if task in ("te", "mrc") else "s-quase"}
    assert ranking[0]["logme"] >= ranking[1]["logme"] > -0.01
    assert ranking[0]["baseline"] == ranking[1]["baseline"]
    assert not (home / "steps" / "fit").exists()


def test_a_run_finds_the_ranked_encoder_stored(small, run, home):
    quase_harness.rank(task="ner", source="qamr", **small)
    before = set((home / "steps" / "encoder").iterdir())
    run()
    assert set((home / "steps" / "encoder").iterdir()) == before


def test_a_source_that_fails_stops_no_other(harness, backbone, write):
    broken = write("broken.json", "{")
    options = ["--sample", "--backbone", backbone(), "--qa-pairs", 60, "--source-train", f"squad={broken}"]
    done = harness("rank", "--task", "ner", "--source", "qamr,squad", *options, "--json")
    document = json.loads(done.stdout)
    assert done.exit_code == 1
    assert [each["source"] for each in document["ranking"]] == ["qamr"]
    assert "broken.json" in document["unranked"][0]["error"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"task": "syntax"}, "has no `probe`"),
        ({"task": "ner", "encoder": "bert"}, "nothing to rank"),
        ({"task": "ner,srl"}, "one task"),
    ],
)
def test_mistakes_are_named(options, cause, small):
    with pytest.raises(UsageError, match=cause):
        quase_harness.rank(**options, **small)


def test_one_label_cannot_be_ranked(small, write):
    file = write("plain.conll", "".join(f"word{number} O\n\n" for number in range(30)))
    (row,) = quase_harness.rank(task="ner", source="qamr", train=file, **small)["unranked"]
    assert "two labels" in row["error"]
