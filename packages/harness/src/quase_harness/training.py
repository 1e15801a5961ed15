"""The one training loop, for pre-training and for every task."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from quase_harness import progress
from quase_harness.errors import RunError
from quase_harness.runtime import Runtime
from quase_harness.settings import Schedule

Item = TypeVar("Item")

_STEPS_BETWEEN_CHECKS = 10  # reading the loss makes the host wait for a GPU


@dataclass
class TrainingReport:
    items: int = 0
    """Items presented, over all epochs."""
    steps: int = 0
    seconds: float = 0.0
    """Spent in training steps, without scoring the dev set."""
    losses: list[float] = field(default_factory=list)
    dev_scores: list[float] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What the user should be told about the data, such as pairs that could not be used."""


@dataclass(kw_only=True)
class Trainer(Generic[Item]):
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
        optimiser = torch.optim.AdamW(self._parameter_groups(), eps=1e-6, fused=True)
        report, best = TrainingReport(), None
        with progress.bar(self.epochs) as advance:
            for epoch in range(self.epochs):
                self._run_epoch(epoch, optimiser, report, advance)
                if self.dev_score:
                    report.dev_scores.append(self.dev_score())
                    progress.detail(
                        f"dev {report.dev_scores[-1]:.1f} after epoch {epoch + 1} of {self.epochs}"
                    )
                    if report.dev_scores[-1] >= max(report.dev_scores):
                        best = {name: value.clone() for name, value in self.model.state_dict().items()}
        if best:
            self.model.load_state_dict(best)
        self.model.eval()
        return report

    def _batches(self, epoch: int) -> Sequence[Sequence[Item]]:
        return self.batches(np.random.default_rng([self.seed, epoch]))

    def _run_epoch(
        self,
        epoch: int,
        optimiser: torch.optim.Optimizer,
        report: TrainingReport,
        advance: Callable[[float], None],
    ) -> None:
        start = time.perf_counter()
        self.model.train()
        if self.before_epoch:
            self.before_epoch(epoch)
        batches = self._batches(epoch)
        totals = torch.zeros(2, device=self.runtime.device)  # of the losses and of the gradient norms
        for number, batch in enumerate(batches, 1):
            factor = _rate_factor((epoch + (number - 0.5) / len(batches)) / self.epochs, self.schedule.warmup)
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * factor
            totals += self._step(batch, optimiser)
            if (
                number % _STEPS_BETWEEN_CHECKS == 0 or number == len(batches)
            ) and not totals.isfinite().all():
                raise RunError(
                    f"The loss or its gradient stopped being finite in epoch {epoch + 1}, so no score was "
                    "stored. Lower the learning rate with --set, or try --precision fp32."
                )
            report.items += len(batch)
            advance(1 / len(batches))
        report.losses.append(totals[0].item() / len(batches))
        report.steps += len(batches)
        report.seconds += time.perf_counter() - start

    def _step(self, batch: Sequence[Item], optimiser: torch.optim.Optimizer) -> Tensor:
        with self.runtime.autocast():
            loss = self.loss(batch)
        loss.backward()
        norm = nn.utils.clip_grad_norm_(self.model.parameters(), self.schedule.max_grad_norm, foreach=True)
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
