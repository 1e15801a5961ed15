from collections import Counter

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from quase_harness import batching
from quase_harness.errors import RunError
from quase_harness.runtime import Runtime
from quase_harness.settings import Schedule, TaskSettings
from quase_harness.training import Trainer


def trainer(model, loss, epochs, **options):
    def batches(rng):
        return batching.by_length([1] * 7, 3, rng)

    runtime = Runtime.choose("cpu", "fp32")
    return Trainer(
        model=model,
        batches=batches,
        loss=loss,
        epochs=epochs,
        schedule=Schedule(),
        runtime=runtime,
        seed=0,
        **options,
    )


@given(st.lists(st.integers(0, 30), max_size=80), st.integers(1, 25), st.booleans())
def test_batches_hold_each_item_once_and_keep_to_the_budget(lengths, budget, shuffled):
    batches = batching.by_length(lengths, budget, np.random.default_rng(0) if shuffled else None)
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    assert all(len(batch) == 1 or sum(lengths[index] for index in batch) <= budget for batch in batches)


def test_an_item_fills_the_gap_of_an_earlier_batch_within_reach():
    assert batching.fill(range(4), [5, 6, 3, 2], 8) == [[0], [1], [2, 3]]
    assert batching.fill(range(4), [5, 6, 3, 2], 8, reach=2) == [[0, 2], [1, 3]]


def test_small_training_sets_get_more_epochs_unless_the_user_names_a_number():
    assert [TaskSettings().epochs_for(steps) for steps in (1, 100, 1000)] == [50, 20, 10]
    assert TaskSettings(epochs=2).epochs_for(1) == 2


def test_seven_examples_in_batches_of_three_are_each_seen_once_an_epoch():
    model, seen = torch.nn.Linear(1, 1), Counter()

    def loss(batch):
        seen.update(batch)
        return model.bias.sum()

    assert trainer(model, loss, 2).train().steps == 6
    assert seen == dict.fromkeys(range(7), 2)


def test_the_best_epoch_on_dev_is_kept():
    model, biases, scores = torch.nn.Linear(1, 1), [], iter([1.0, 3.0, 2.0])

    def dev_score():
        biases.append(model.bias.item())
        return next(scores)

    trainer(model, lambda _: model.bias.sum(), 3, dev_score=dev_score).train()
    assert biases[0] != biases[1] == model.bias.item() != biases[2]


@pytest.mark.parametrize("loss", [lambda bias: bias * torch.nan, lambda bias: (bias - bias.detach()).sqrt()])
def test_a_loss_or_gradient_that_is_not_finite_stops_training(loss):
    model = torch.nn.Linear(1, 1)
    with pytest.raises(RunError, match="finite in epoch 1"):
        trainer(model, lambda _: loss(model.bias.sum()), 2).train()


@pytest.mark.parametrize("steepness", [0.1, 100])
def test_gradients_are_clipped_as_torch_clips_them(steepness):
    ours, plain = (torch.nn.Linear(2, 1) for _ in range(2))
    plain.load_state_dict(ours.state_dict())
    inputs = [steepness * torch.tensor(each) for each in ([1.0, 2.0], [0.01, -0.03], [-5.0, 1.0])]
    remaining = iter(inputs)
    trainer(ours, lambda _: ours(next(remaining)).sum(), 1).train()

    optimiser = torch.optim.AdamW(
        [{"params": plain.weight}, {"params": plain.bias, "weight_decay": 0}], eps=1e-6
    )
    for step, each in enumerate(inputs):
        for group in optimiser.param_groups:
            group["lr"] = 1e-3 * (1 - (step + 0.5) / 3) / 0.9
        plain(each).sum().backward()
        torch.nn.utils.clip_grad_norm_(plain.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
    torch.testing.assert_close(ours.state_dict(), plain.state_dict(), atol=1e-7, rtol=0)
