"""The encoder of a request, and the steps that give encoders with no QA data."""

from functools import cached_property
from typing import Any

from quase_harness.checkpoint import Checkpoint
from quase_harness.errors import UsageError
from quase_harness.jobs import Facts
from quase_harness.plan.planner import Planner
from quase_harness.plan.source_data import SourceData
from quase_harness.plan.task_data import TaskData
from quase_harness.plugins import Encoder, QAEncoder
from quase_harness.registry import installed
from quase_harness.request import QA_OPTIONS, EncoderRequest, RunRequest
from quase_harness.steps import pretraining
from quase_harness.store import Step

SAMPLE_NOTE = (
    "This used --sample: a small synthetic, model-labelled corpus. Its scores say nothing about real text."
)


class EncoderPlan:
    """Names and settings are checked at once; nothing is read until it is needed."""

    def __init__(self, request: EncoderRequest, planner: Planner) -> None:
        self.request, self.planner = request, planner
        self.plugin = installed().encoders[request.encoder]
        self.data = SourceData(request, planner) if request.source else None
        if isinstance(self.plugin, QAEncoder):
            if not self.data:
                names = ", ".join(each.name for each in installed().sources)
                raise UsageError(
                    f"The encoder '{self.plugin.name}' needs QA data: add --source. Choices: {names}."
                )
        elif any(getattr(request, name) for name in QA_OPTIONS):
            raise UsageError(
                f"The encoder '{self.plugin.name}' uses no QA data: leave out --source and its options."
            )
        self._held_out = [installed().tasks[name] for name in request.hold_out]
        self.settings = request.section("pretrain", self.plugin.settings(request.recipe, request.sample))
        self.runtime = planner.runtime(request.device, request.precision)
        self.notes = [SAMPLE_NOTE] if request.sample else []

    @property
    def backbone(self) -> Checkpoint:
        return self.planner.backbone(self.request.backbone_name)

    @property
    def held_out(self) -> list[Step]:
        """The dev and test texts of the first corpus of each task under `--hold-out`."""
        shared = self.request.model_dump(include={"encoder", "sample", "data_dir"})
        requests = [RunRequest(task=task.name, **shared) for task in self._held_out]
        return [texts for each in requests for texts in TaskData.of(each, self.planner).held_out]

    @cached_property
    def plain(self) -> Step:
        """The encoder itself, or the baseline of one that is pre-trained."""
        plugin = self.plugin
        return self.untrained(
            installed().encoders[plugin.baseline] if isinstance(plugin, QAEncoder) else plugin
        )

    def base(self, name: str) -> Step:
        """An installed encoder that needs no QA data, or else a backbone as it is."""
        encoders = installed().encoders
        if name not in (each.name for each in encoders):
            return self.untrained(encoders[QAEncoder.baseline], self.planner.backbone(name))
        if isinstance(encoders[name], QAEncoder):
            raise UsageError(f"--base takes a backbone or an encoder without QA data, which '{name}' is not.")
        return self.untrained(encoders[name])

    def untrained(self, plugin: Encoder[Any], backbone: Checkpoint | None = None) -> Step:
        defaults = plugin.settings(self.request.recipe, self.request.sample)
        return self.planner.step(
            pretraining.encoder,
            f"Preparing {plugin.name}",
            plugin=plugin,
            backbone=backbone or self.backbone,
            settings=self.settings if plugin is self.plugin else defaults,
        )

    def origin(self) -> Facts:
        return {
            "source": self.request.source,
            "encoder": self.plugin.name,
            "recipe": self.request.recipe,
            "backbone": dict(self.backbone),
            "device": self.runtime.kind,
            "precision": self.runtime.precision,
            "sample": self.request.sample,
        }
