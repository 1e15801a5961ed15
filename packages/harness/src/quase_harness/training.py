"""The one training loop, for pre-training and for every task."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from quase_harness import memory, progress, resuming
from quase_harness.errors import FileError, RunError
from quase_harness.runtime import Runtime
from quase_harness.settings import Schedule
from quase_harness.training_state import TrainingReport, TrainingState

__all__ = ["Trainer", "TrainingReport"]


_STEPS_BETWEEN_CHECKS = 10  # reading the loss makes the host wait for a GPU


@dataclass(kw_only=True)
class Trainer[Item]:
    model: nn.Module
    batches: Callable[[np.random.Generator], Sequence[Sequence[Item]]]
    """Makes one epoch's batches."""
    loss: Callable[[Sequence[Item]], Tensor]
    epochs: int
    schedule: Schedule
    runtime: Runtime
    seed: int
    own_rates: Sequence[tuple[nn.Module, float]] = ()
    """Parts of the model that do not train at the schedule's rate."""
    before_epoch: Callable[[int], None] | None = None
    dev_score: Callable[[], float] | None = None
    """If given, the model ends with the weights of its best epoch instead of its last."""

    def train(self) -> TrainingReport:
        """Inside a step, this keeps checkpoints, and goes on from the last one that it finds."""
        memory.keep_freed()
        optimiser = torch.optim.AdamW(self._parameter_groups(), eps=1e-6, fused=True)
        state = TrainingState(self.model, optimiser, torch.zeros(2, device=self.runtime.device))
        checkpoint = self._resume(state)
        done = state.epoch + state.batch / len(self._batches(state.epoch)) if state.batch else 0
        with progress.bar(self.epochs, done) as advance:
            while state.epoch < self.epochs:
                self._run_epoch(state, advance, checkpoint)
                state.epoch, state.batch = state.epoch + 1, 0
                if self.dev_score:
                    scores = state.report.dev_scores
                    scores.append(self.dev_score())
                    progress.detail(f"dev {scores[-1]:.1f} after epoch {state.epoch} of {self.epochs}")
                    if scores[-1] >= max(scores):
                        state.best = {name: value.clone() for name, value in self.model.state_dict().items()}
        if state.best:
            self.model.load_state_dict(state.best)
        self.model.eval()
        return state.report

    def _resume(self, state: TrainingState) -> Callable[[], None]:
        """Returns what to call wherever a checkpoint may be taken."""
        if not (kept := resuming.current.get()):
            return lambda: None
        file = kept.new_file()
        with suppress(FileError):  # there is none, or a power cut has damaged it
            state.restore(file)
            kept.earlier_seconds += state.report.seconds
            progress.note(f"Going on from the checkpoint after training step {state.report.steps:,}.")

        def checkpoint() -> None:
            if kept.due():
                with kept.saving(file) as path:
                    state.save(path)

        return checkpoint

    def _batches(self, epoch: int) -> Sequence[Sequence[Item]]:
        return self.batches(np.random.default_rng([self.seed, epoch]))

    def _run_epoch(
        self, state: TrainingState, advance: progress.Advance, checkpoint: Callable[[], None]
    ) -> None:
        epoch, report = state.epoch, state.report
        start = time.perf_counter() - report.seconds
        self.model.train()
        if self.before_epoch:
            self.before_epoch(epoch)
        batches = self._batches(epoch)
        for batch in batches[state.batch :]:
            state.batch += 1
            done = epoch + (state.batch - 0.5) / len(batches)
            for group in state.optimiser.param_groups:
                group["lr"] = group["peak"] * _rate_factor(done / self.epochs, self.schedule.warmup)
            state.totals += self._step(batch, state.optimiser)
            checked = state.batch % _STEPS_BETWEEN_CHECKS == 0 or state.batch == len(batches)
            if checked and not state.totals.isfinite().all():
                raise RunError(
                    f"The loss or its gradient stopped being finite in epoch {epoch + 1}, so no score was "
                    "stored. Lower the learning rate with --set, or try --precision fp32."
                )
            report.items += len(batch)
            report.steps += 1
            report.seconds = time.perf_counter() - start
            advance(1 / len(batches))
            checkpoint()
        report.losses.append(state.totals[0].item() / len(batches))
        state.totals.zero_()

    def _step(self, batch: Sequence[Item], optimiser: torch.optim.Optimizer) -> Tensor:
        with self.runtime.autocast():
            loss = self.loss(batch)
        loss.backward()
        gradients = [
            each.grad for group in optimiser.param_groups for each in group["params"] if each.grad is not None
        ]
        norm = nn.utils.get_total_norm(gradients, foreach=True)
        # The fused step divides the gradients by this, which clips them without a pass of its own.
        optimiser.grad_scale = (norm / self.schedule.max_grad_norm).clamp(min=1)  # type: ignore[attr-defined]
        optimiser.step()
        optimiser.zero_grad()
        return torch.stack([loss.detach().float(), norm.to(loss.device)])

    def _parameter_groups(self) -> Iterable[dict[str, Any]]:
        rates = {parameter: rate for part, rate in self.own_rates for parameter in part.parameters()}
        groups: dict[tuple[float, float], list[nn.Parameter]] = {}
        for parameter in self.model.parameters():
            decay = self.schedule.weight_decay if parameter.ndim > 1 else 0.0  # not on biases and norms
            groups.setdefault((rates.get(parameter, self.schedule.learning_rate), decay), []).append(
                parameter
            )
        return [
            {"params": group, "peak": rate, "weight_decay": decay} for (rate, decay), group in groups.items()
        ]


def _rate_factor(done: float, warmup: float) -> float:
    return done / warmup if done < warmup else (1 - done) / (1 - warmup)
