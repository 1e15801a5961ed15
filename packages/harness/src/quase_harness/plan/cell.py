"""One cell: an encoder on a task, beside its baseline."""

import json
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Self

from quase_harness import cards
from quase_harness.errors import HarnessError, UsageError
from quase_harness.jobs import FORMAT, Facts
from quase_harness.plan.encoder import EncoderPlan
from quase_harness.plan.planner import Planner
from quase_harness.plan.pretraining import Pretraining
from quase_harness.plan.splits import numbered
from quase_harness.plan.task import Arm, TaskPlan
from quase_harness.request import ENCODER_OPTIONS, RunRequest
from quase_harness.steps import comparison, publishing
from quase_harness.steps.fitting import PREDICTIONS
from quase_harness.store import Step, with_upstream

_FEW_DOCUMENTS = 10
_LABELS_NAMED = 10
_NO_ARM = Arm()


@dataclass(frozen=True)
class Steps:
    sizes: dict[str, int]
    notes: list[str]
    pretraining: Pretraining | None
    treatment: Arm = _NO_ARM
    baseline: Arm = _NO_ARM
    scoring: Step | None = None
    """None if every QA pair would leak."""

    @property
    def goals(self) -> list[Step]:
        answers = self.pretraining.answers.values() if self.pretraining and self.scoring else ()
        return [*answers, self.scoring] if self.scoring else []


class Cell:
    """`check` looks at names and settings, `steps` reads the data, and `run` trains."""

    def __init__(self, request: RunRequest, planner: Planner) -> None:
        self.request, self._planner, self._build = request, planner, planner.store.build
        self._defaults: dict[str, str] = {}

    def check(self) -> Self:
        request, planner = self.request, self._planner
        self._task = task = planner.once(
            (TaskPlan, request.key(TaskPlan.options, TaskPlan.sections)), lambda: TaskPlan(request, planner)
        )
        self._defaults = {"model": task.model, "tune": task.tune, "corpus": task.corpus}
        self._encoder = planner.once(
            (EncoderPlan, request.key(ENCODER_OPTIONS, ["pretrain"])), lambda: EncoderPlan(request, planner)
        )
        return self

    @cached_property
    def steps(self) -> Steps:
        request, plan, task = self.request, self._encoder, self._task
        base = plan.base(str(request.base)) if request.base else None
        sizes, notes = task.data.sizes(request)
        pretraining = None
        if request.source:
            if sizes["test"] < 2:
                raise UsageError(
                    "The test set has one item, and an interval for the gain needs at least two."
                )
            pretraining = self._planner.once(
                (plan, task.data),
                lambda: Pretraining(
                    plan,
                    task.data.held_out,
                    task_train=task.data.texts["train"],
                    labels_are_questions=task.task.labels_are_questions,
                ),
            )
            if not pretraining.qa_data["pairs"]:
                return Steps(sizes, notes, pretraining)

        beside = [base or plan.plain] if request.combine == "concat" else []  # both arms are equally wide
        treatment = task.arm([*beside, plan.plain], sizes, plan.plain.arguments["plugin"].name)
        baseline = _NO_ARM
        if pretraining:
            treatment, baseline = task.arm([*beside, pretraining.encoder], sizes, self._treatment), treatment
        scoring = Step(
            comparison.compare,
            f"Scoring {request.name}",
            task=task.task,
            test=task.data.tables["test"],
            size=sizes["test"],
            treatment=treatment.predictions,
            baseline=baseline.predictions,
        )
        return Steps(sizes, notes, pretraining, treatment, baseline, scoring)

    @property
    def goals(self) -> list[Step]:
        return self.steps.goals

    @property
    def probes(self) -> list[Step]:
        """For ranking: of the encoder with no QA data, and of the pre-trained one. Else there are none."""
        steps, plain = self.steps, self._encoder.plain
        if not (steps.pretraining and steps.scoring):
            return []
        encoders = {plain.arguments["plugin"].name: plain, self._treatment: steps.pretraining.encoder}
        return [self._task.probing(each, steps.sizes["train"], name) for name, each in encoders.items()]

    @property
    def _treatment(self) -> str:
        return f"{self.request.encoder} from {self.request.source}"

    @property
    def heading(self) -> Facts:
        """What says which cell a result is of, whether or not it ran."""
        request = self.request
        return {
            "format": FORMAT,
            "source": request.source,
            "encoder": request.encoder,
            "task": request.task,
            "sample": request.sample,
            "request": request.recorded(**self._defaults),
        }

    def run(self) -> Facts:
        steps, pretraining = self.steps, self.steps.pretraining
        document = self._conditions()
        if not steps.scoring:
            assert pretraining
            document["notes"] += pretraining.notes
            return self._record({**document, "status": "not applicable", "qa_data": pretraining.qa_data})

        report = dict(pretraining.report) if pretraining else {}
        scores = dict(self._build(steps.scoring).facts)
        for name, arm in (("score", steps.treatment), ("baseline", steps.baseline)):
            if arm.models:
                scores[name] = {**scores[name], **self._trace(arm)}
        document["notes"] += [*report.pop("notes", ()), *self._unseen_labels(steps.treatment)]
        if "gain" in scores and (units := scores["gain"]["resampled_units"]) < _FEW_DOCUMENTS:
            document["notes"].append(f"With only {units} test documents to resample, the interval is rough.")
        document |= {"status": "done", **scores, **report}
        return self._record({**document, **self._models(document), **self._cost()})

    def fail(self, error: HarnessError) -> Facts:
        """The result of a cell that did not finish. It is stored too, if the disk allows."""
        document = {**self.heading, "status": "failed", "error": str(error), "trace": error.trace}
        with suppress(HarnessError):
            self._record(document)
        return document

    def _conditions(self) -> Facts:
        plan, task, steps = self._encoder, self._task, self.steps
        sections = {
            "pretrain": (steps.pretraining or plan).settings,
            "features": task.features,
            "task": task.settings,
        }
        return {
            **self.heading,
            **plan.origin(),
            "corpus": task.data.name,
            "task_model": task.model,
            "tune": task.tune,
            "combine": self.request.combine,
            "base": str(self.request.base) if self.request.base else None,
            "sizes": steps.sizes,
            "metric": task.task.metric.name,
            "notes": [*plan.notes, *task.data.notes, *steps.notes],
            "files": {**(steps.pretraining.files if steps.pretraining else {}), **numbered(task.data.files)},
            "settings": {name: settings.model_dump() for name, settings in sections.items()},
        }

    def _dev_score(self, model: Step) -> float:
        return float(max(self._build(model).facts["dev_scores"]))

    def _trace(self, arm: Arm) -> Facts:
        return {
            "dev": fmean(map(self._dev_score, arm.models)),
            "predictions": [str(self._build(each).folder / PREDICTIONS) for each in arm.predictions],
        }

    def _unseen_labels(self, arm: Arm) -> list[str]:
        unseen = sorted(
            {label for each in arm.predictions for label in self._build(each).facts["unseen_labels"]}
        )
        more = f" and {len(unseen) - _LABELS_NAMED} more" if len(unseen) > _LABELS_NAMED else ""
        names = ", ".join(unseen[:_LABELS_NAMED]) + more
        return [f"Test labels never seen in training by at least one seed count as missed: {names}."] * bool(
            unseen
        )

    def _models(self, document: Facts) -> Facts:
        """The treatment's best seed on dev, and its encoder, each with a card."""
        pretraining, models = self.steps.pretraining, self.steps.treatment.models
        best = max(models, key=self._dev_score)
        credits = [*(pretraining.credits if pretraining else ()), self._task.data.credit]
        card = cards.of_task_model(document, models.index(best), credits)
        model = Step(publishing.model, f"Saving the model of {self.request.name}", weights=best, card=card)
        encoder = pretraining.model if pretraining else self._encoder.plain
        return {"model": str(self._build(model).folder), "encoder_model": str(self._build(encoder).folder)}

    def _cost(self) -> Facts:
        """Of all that the cell needs, whichever cell or command it was first run for."""
        built = {self._build(step).id: (step, self._build(step)) for step in with_upstream(self.steps.goals)}
        seconds: defaultdict[str, float] = defaultdict(float)
        most: Counter[str] = Counter()
        for step, artifact in built.values():
            seconds[step.kind] += artifact.seconds
            most |= Counter(artifact.peak_memory)
        return {
            "cost": {
                "seconds": sum(seconds.values()),
                "bytes": sum(artifact.bytes for _, artifact in built.values()),
                "seconds_by_kind": dict(seconds),
                "peak_memory": dict(most),
            },
            "steps": [
                {
                    "id": id,
                    "label": step.label,
                    "seconds": artifact.seconds,
                    "bytes": artifact.bytes,
                    "peak_memory": artifact.peak_memory,
                    "per_second": _per_second(artifact.facts),
                }
                for id, (step, artifact) in built.items()
            ],
            "versions": sorted(
                {f"{name} {at}" for _, each in built.values() for name, at in each.versions.items()}
            ),
        }

    def _record(self, document: Facts) -> Facts:
        self._build(
            Step(
                publishing.result,
                f"Storing the result of {self.request.name}",
                text=json.dumps(document, allow_nan=False),
            )
        )
        return document


def _per_second(facts: Facts) -> float | None:
    """Of a step that trains: pairs or items."""
    return float(facts["items"] / facts["seconds"]) if facts.get("seconds") else None
