"""A cell with no task: an encoder, pre-trained and asked its dev questions."""

from functools import cached_property
from typing import Self

from quase_harness.errors import HarnessError
from quase_harness.jobs import FORMAT, Facts
from quase_harness.plan.encoder import EncoderPlan
from quase_harness.plan.planner import Planner
from quase_harness.plan.pretraining import Pretraining
from quase_harness.request import EncoderRequest
from quase_harness.store import Step


class EncoderCell:
    def __init__(self, request: EncoderRequest, planner: Planner) -> None:
        self.request, self._planner = request, planner

    def check(self) -> Self:
        self._plan = EncoderPlan(self.request, self._planner)
        return self

    @cached_property
    def _pretraining(self) -> Pretraining:
        return Pretraining(self._plan)

    @property
    def goals(self) -> list[Step]:
        return [self._pretraining.encoder, *self._pretraining.answers.values()]

    def run(self) -> Facts:
        pretraining = self._pretraining
        return {
            "format": FORMAT,
            "status": "done",
            **self._plan.origin(),
            **pretraining.report,
            "model": str(self._planner.store.build(pretraining.model).folder),
            "notes": self._plan.notes + pretraining.report["notes"],
            "files": pretraining.files,
            "settings": {"pretrain": pretraining.settings.model_dump()},
        }

    def fail(self, error: HarnessError) -> Facts:
        heading = self.request.model_dump(include={"source", "encoder", "sample"})
        return {"format": FORMAT, **heading, "status": "failed", "error": str(error), "trace": error.trace}
