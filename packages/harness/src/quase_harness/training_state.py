"""All that a training loop needs to go on as if it had never stopped."""

import json
import operator
import random
from collections import defaultdict
from dataclasses import asdict, astuple, dataclass, field
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from quase_harness.weights import read_weights, write_weights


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

    def __add__(self, later: TrainingReport) -> TrainingReport:
        return TrainingReport(*map(operator.add, astuple(self), astuple(later), strict=True))


@dataclass
class TrainingState:
    model: nn.Module
    optimiser: torch.optim.Optimizer
    totals: Tensor  # [2]: this epoch's losses and gradient norms
    epoch: int = 0
    batch: int = 0
    """How many of this epoch's batches are done."""
    report: TrainingReport = field(default_factory=TrainingReport)
    best: dict[str, Tensor] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        kind, keys, *rest = np.random.get_state()
        place = {
            "epoch": self.epoch,
            "batch": self.batch,
            "report": asdict(self.report),
            "python": random.getstate(),
            "numpy": [kind, np.asarray(keys).tolist(), *rest],
        }
        loop = {
            "place": torch.frombuffer(bytearray(json.dumps(place).encode()), dtype=torch.uint8),
            "totals": self.totals,
            "cpu": torch.get_rng_state(),
        }
        if self.totals.is_cuda:
            loop["cuda"] = torch.cuda.get_rng_state(self.totals.device)
        moments = self.optimiser.state_dict()["state"]
        groups = {"loop": loop, "model": self.model.state_dict(), "best": self.best, **moments}
        write_weights(
            {f"{group}/{name}": value for group, each in groups.items() for name, value in each.items()}, path
        )

    def restore(self, path: Path) -> None:
        groups: defaultdict[str, dict[str, Tensor]] = defaultdict(dict)
        for key, value in read_weights(path).items():
            group, _, name = key.partition("/")
            groups[group][name] = value.clone()  # the file is mapped, and will be replaced
        self.model.load_state_dict(groups["model"])
        moments = {int(group): each for group, each in groups.items() if group.isdecimal()}
        self.optimiser.load_state_dict({**self.optimiser.state_dict(), "state": moments})

        loop = groups["loop"]
        place = json.loads(loop["place"].numpy().tobytes())
        self.epoch, self.batch, self.best = place["epoch"], place["batch"], groups["best"]
        self.report = TrainingReport(**place["report"])
        self.totals.copy_(loop["totals"])
        version, words, gauss = place["python"]
        random.setstate((version, tuple(words), gauss))
        np.random.set_state(tuple(place["numpy"]))
        torch.set_rng_state(loop["cpu"])
        if self.totals.is_cuda:
            torch.cuda.set_rng_state(loop["cuda"], self.totals.device)
