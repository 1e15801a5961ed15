"""Both models of every task on its real corpus, by `harness bench`."""

import pytest

import quase_harness
from quase_harness.registry import installed
from workloads import training_file

MODELS = [(task.name, model) for task in installed().tasks if task.in_default_matrix for model in task.models]


@pytest.mark.parametrize(("task", "model"), MODELS)
def test_task(benchmark, backbone, report, task, model):
    tune = "frozen" if model == "simple" else None
    options = {"task": task, "model": model, "tune": tune, "backbone": backbone, "train": training_file(task)}
    training, predicting = benchmark.pedantic(quase_harness.bench, kwargs={**options, "seconds": 1})["cases"]
    assert training["items"] == predicting["items"] > 0
    report(
        f"{training['name']}: trains on {training['per_second']:,.0f} words a second, "
        f"{training['share_of_matmul']:.0f}% of the rate; predicts {predicting['per_second']:,.0f}"
    )
