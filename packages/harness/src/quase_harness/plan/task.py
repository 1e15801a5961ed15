"""The task of a request, and the steps that train and test it on given encoders."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from quase_harness.errors import UsageError, unknown_name
from quase_harness.jobs import Facts
from quase_harness.plan.planner import Planner
from quase_harness.plan.task_data import TaskData
from quase_harness.registry import installed
from quase_harness.request import RunRequest
from quase_harness.settings import FeatureSettings
from quase_harness.steps import fitting, freezing, probing
from quase_harness.store import Step

_USUAL_SEEDS = 3


@dataclass(frozen=True)
class Arm:
    """The steps of the baseline or of the treatment, one for each seed."""

    models: Sequence[Step] = ()
    predictions: Sequence[Step] = ()


class TaskPlan:
    """Names and settings are checked at once; files are read when first needed."""

    options = (*TaskData.options, "model", "tune", "seeds", "device", "precision")
    sections = ("task", "features")

    def __init__(self, request: RunRequest, planner: Planner) -> None:
        self._request, self._planner = request, planner
        self.task = task = installed().tasks[request.task]
        self.corpus = task.choose_corpus(request.corpus)[0]
        if request.corpus and request.sample:
            raise UsageError("--corpus cannot go with --sample, which chooses the data too.")
        self.model, self.tune = request.model or task.models[0], request.tune or task.tune
        if self.model not in task.models:
            raise unknown_name(f"{task.name} model", self.model, task.models)
        self.settings = request.section("task", task.settings(self.model, self.tune, request.sample))
        self.features = request.section("features", FeatureSettings())
        self._runtime = planner.runtime(request.device, request.precision)

    @cached_property
    def data(self) -> TaskData:
        return TaskData.of(self._request, self._planner)

    def arm(self, encoders: Sequence[Step], sizes: Mapping[str, int], name: str) -> Arm:
        """`name` is for the steps' labels."""
        return self._planner.once(
            (self, *encoders, *sizes.values()), lambda: self._arm(encoders, sizes, name)
        )

    def probing(self, encoder: Step, size: int, name: str) -> Step:
        return self._planner.step(
            probing.probe,
            f"Probing {name} for {self.task.name}",
            task=self.task,
            plugin=encoder.arguments["plugin"],
            encoder=encoder,
            train=self.data.tables["train"],
            size=size,
            layers=self.features.layers,
            runtime=self._runtime,
        )

    def _arm(self, encoders: Sequence[Step], sizes: Mapping[str, int], name: str) -> Arm:
        plugins = [each.arguments["plugin"] for each in encoders]
        shared = {"task": self.task, "plugins": plugins, "runtime": self._runtime}
        dev, test = (self._subset(split, sizes[split], encoders) for split in ("dev", "test"))
        models, predictions = [], []
        for seed in range(1, self._request.seeds + 1):
            what = f"{self.task.name} ({sizes['train']:,} items) on {name}, seed {seed}"
            model = Step(
                fitting.fit,
                f"Training {what}",
                model=self.model,
                tune=self.tune,
                layers=self.features.layers,
                settings=self.settings,
                encoders=encoders,
                train=self._subset("train", sizes["train"], encoders, seed),
                dev=dev,
                seed=seed,
                **shared,
            )
            models.append(model)
            predictions.append(Step(fitting.predict, f"Testing {what}", model=model, test=test, **shared))
        return Arm(models, predictions)

    def _subset(self, split: str, size: int, encoders: Sequence[Step], seed: int = 0) -> Facts:
        """Features cover the whole split, for all seeds and sizes to share, unless little of it is used.

        The number of seeds has no say in that, so that adding one leaves the others' steps as they are.
        """
        few = 2 * size * (_USUAL_SEEDS if seed else 1) < self.data.available[split]
        large = self.data.words[split] > self.features.whole_split_words

        def features(encoder: Step) -> Step:
            return self._planner.step(
                freezing.features,
                f"Encoding the {split} texts of {self.task.name} with {encoder.arguments['plugin'].name}",
                plugin=encoder.arguments["plugin"],
                encoder=encoder,
                texts=self.data.texts[split],
                draw=[size, seed] if few and large else None,
                layers=self.features.layers,
                disk_cap_gb=self.features.disk_cap_gb,
                runtime=self._runtime,
            )

        frozen = encoders if self.tune == "frozen" else ()
        return {
            "table": self.data.tables[split],
            "size": size,
            "features": [features(each) for each in frozen],
        }
