"""One cell: an encoder on a task, beside its baseline."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from quase_harness.errors import UsageError, unknown_name
from quase_harness.plan.encoder import EncoderPlan
from quase_harness.plan.splits import numbered
from quase_harness.plan.task_data import TaskData
from quase_harness.plugins import QAEncoder
from quase_harness.registry import installed
from quase_harness.request import RunRequest
from quase_harness.settings import FeatureSettings
from quase_harness.steps import comparison, fitting, freezing
from quase_harness.store import FORMAT, Facts, Step, Store

_FEW_DOCUMENTS = 10
_LABELS_NAMED = 10


@dataclass(frozen=True)
class Arm:
    """The steps of the baseline or of the treatment, one for each seed."""

    models: Sequence[Step]
    predictions: Sequence[Step]


class Cell:
    def __init__(self, request: RunRequest, store: Store) -> None:
        self._request, self._store = request, store
        self._task = task = installed().tasks[request.task]
        self._encoder = EncoderPlan(request, store)
        self._model, self._tune = request.model or task.models[0], request.tune or task.tune
        if self._model not in task.models:
            raise unknown_name(f"{task.name} model", self._model, task.models)
        self._settings = request.section("task", task.settings(self._model, self._tune, request.sample))
        self._features = request.section("features", FeatureSettings())

        self._base = self._encoder.base(str(request.base)) if request.base else None

        self._data = TaskData(task, request, store)
        self._notes = list(self._data.notes)
        if request.source and self._data.sizes["test"] < 2:
            raise UsageError("The test set has one item, and an interval for the gain needs at least two.")

    def run(self) -> Facts:
        plan, build = self._encoder, self._store.build
        if isinstance(plan.plugin, QAEncoder):
            texts = self._data.texts
            pairs = plan.select([texts["dev"], texts["test"]], texts["train"])
            if not build(pairs).facts["pairs"]:
                return self._result(status="not applicable", qa_data=build(pairs).facts)
            plain = plan.untrained(installed().encoders[plan.plugin.baseline])
            encoder = plan.pretrained(pairs)
            pretraining = plan.report(encoder)
        else:
            plain = encoder = plan.untrained(plan.plugin)
            pretraining = {}

        beside = (
            [self._base or plain] if self._request.combine == "concat" else []
        )  # both arms are equally wide
        treatment = self._arm([*beside, encoder])
        baseline = self._arm([*beside, plain]) if encoder is not plain else Arm([], [])
        scoring = Step(
            comparison.compare,
            "Scoring",
            task=self._task,
            treatment=treatment.predictions,
            baseline=baseline.predictions,
        )
        scores = dict(build(scoring).facts)
        for name, arm in (("score", treatment), ("baseline", baseline)):
            if arm.models:
                scores[name] = {**scores[name], **self._trace(arm)}
        self._note_unseen_labels(treatment)
        if "gain" in scores and (units := scores["gain"]["resampled_units"]) < _FEW_DOCUMENTS:
            self._notes.append(f"With only {units} test documents to resample, the interval is rough.")
        best = max(treatment.models, key=self._dev_score)
        folders = {"model": str(build(best).folder), "encoder_model": str(build(encoder).folder)}
        return self._result(status="done", **scores, **pretraining, **folders)

    def _arm(self, encoders: Sequence[Step]) -> Arm:
        plugins = [each.arguments["plugin"] for each in encoders]
        shared = {"task": self._task, "plugins": plugins, "runtime": self._encoder.runtime}
        train, dev, test = (self._subset(split, encoders) for split in ("train", "dev", "test"))
        models, predictions = [], []
        for seed in range(1, self._request.seeds + 1):
            name = f"{self._task.name} on {' + '.join(plugin.name for plugin in plugins)}, seed {seed}"
            model = Step(
                fitting.fit,
                f"Training {name}",
                model=self._model,
                tune=self._tune,
                layers=self._features.layers,
                settings=self._settings,
                encoders=encoders,
                train=train,
                dev=dev,
                seed=seed,
                **shared,
            )
            models.append(model)
            predictions.append(Step(fitting.predict, f"Testing {name}", model=model, test=test, **shared))
        return Arm(models, predictions)

    def _subset(self, split: str, encoders: Sequence[Step]) -> Facts:
        """Features cover the whole split, unless it is large, so that all seeds and sizes share them."""
        size, seeds = self._data.sizes[split], range(1, self._request.seeds + 1) if split == "train" else [0]
        few = 2 * size * len(seeds) < self._data.available[split]
        large = self._store.build(self._data.texts[split]).facts["words"] > self._features.whole_split_words
        features = [
            Step(
                freezing.features,
                f"Encoding the {split} texts with {encoder.arguments['plugin'].name}",
                plugin=encoder.arguments["plugin"],
                encoder=encoder,
                texts=self._data.texts[split],
                draws=[(size, seed) for seed in seeds] if few and large else None,
                layers=self._features.layers,
                disk_cap_gb=self._features.disk_cap_gb,
                runtime=self._encoder.runtime,
            )
            for encoder in encoders
            if self._tune == "frozen"
        ]
        return {"table": self._data.tables[split], "size": size, "features": features}

    def _dev_score(self, model: Step) -> float:
        return float(max(self._store.build(model).facts["dev_scores"]))

    def _trace(self, arm: Arm) -> Facts:
        return {
            "dev": fmean(map(self._dev_score, arm.models)),
            "predictions": [
                str(self._store.build(each).folder / fitting.PREDICTIONS) for each in arm.predictions
            ],
        }

    def _note_unseen_labels(self, arm: Arm) -> None:
        unseen = {
            label for each in arm.predictions for label in self._store.build(each).facts["unseen_labels"]
        }
        if unseen:
            more = f" and {len(unseen) - _LABELS_NAMED} more" if len(unseen) > _LABELS_NAMED else ""
            self._notes.append(
                "Test labels never seen in training by at least one seed count as missed: "
                f"{', '.join(sorted(unseen)[:_LABELS_NAMED])}{more}."
            )

    def _result(self, **outcome: object) -> Facts:
        plan = self._encoder
        sections = {"pretrain": plan.settings, "features": self._features, "task": self._settings}
        document = {
            "format": FORMAT,
            **plan.origin(),
            "task": self._task.name,
            "corpus": self._data.name,
            "task_model": self._model,
            "tune": self._tune,
            "combine": self._request.combine,
            "base": str(self._request.base) if self._base else None,
            "sizes": self._data.sizes,
            "metric": self._task.metric.name,
            **outcome,
            "notes": plan.notes + self._notes,
            "files": {**plan.files, **numbered(self._data.files)},
            "settings": {name: settings.model_dump() for name, settings in sections.items()},
        }
        self._store.build(Step(comparison.result, "Storing the result", document=document))
        return document
