"""The steps that give an encoder."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from quase_harness.checkpoint import Checkpoint
from quase_harness.errors import UsageError
from quase_harness.files import DataFolder
from quase_harness.plan.splits import Splits
from quase_harness.plugins import Encoder, QAEncoder
from quase_harness.registry import installed
from quase_harness.request import EncoderRequest
from quase_harness.runtime import Runtime
from quase_harness.settings import EncoderSettings
from quase_harness.steps import pretraining, selection
from quase_harness.store import Facts, Step, Store

SAMPLE_NOTE = (
    "This used --sample: a small synthetic, model-labelled corpus. Its scores say nothing about real text."
)


class EncoderPlan:
    def __init__(self, request: EncoderRequest, store: Store) -> None:
        self._request, self._store = request, store
        self.plugin = installed().encoders[request.encoder]
        self.source = installed().sources[request.source] if request.source else None
        if isinstance(self.plugin, QAEncoder):
            if not self.source:
                names = ", ".join(each["name"] for each in installed().sources.listing())
                raise UsageError(
                    f"The encoder '{self.plugin.name}' needs QA data: add --source. Choices: {names}."
                )
        elif self.source or request.source_train or request.source_dev or request.qa_pairs:
            raise UsageError(
                f"The encoder '{self.plugin.name}' uses no QA data: leave out --source and its options."
            )
        self.settings = request.section("pretrain", self.plugin.settings(request.recipe, request.sample))
        self.runtime = Runtime.choose(request.device, request.precision)
        self.notes = [SAMPLE_NOTE] if request.sample else []

    @cached_property
    def backbone(self) -> Checkpoint:
        return Checkpoint.resolve(self._request.backbone_name)

    @cached_property
    def splits(self) -> Splits:
        assert self.source
        request = self._request
        given = {"train": request.source_train, "dev": request.source_dev}
        data = DataFolder(request.data_dir)
        splits = Splits(
            self.source, self.source.corpus, given, sample=request.sample, data=data, store=self._store
        )
        self.notes += splits.notes
        return splits

    def select(self, held_out: Sequence[Step] = (), task_train: Step | None = None) -> Step:
        """The QA pairs to train on, given the texts of the task that they must not leak."""
        budget = self._request.qa_pairs
        source = self.splits.tables["train"]
        pairs = Step(
            selection.select_pairs,
            "Choosing QA pairs",
            source=source,
            held_out=held_out,
            task_train=task_train,
            budget=budget,
        )
        facts = self._store.build(pairs).facts
        self.notes += [
            f"Left out {count:,} QA pairs {reason}." for reason, count in facts["left_out"].items()
        ]
        if budget and facts["pairs"] < budget:
            self.notes.append(f"--qa-pairs is {budget:,}, but there are only {facts['pairs']:,}.")
        return pairs

    def pretrained(self, pairs: Step) -> Step:
        label = f"Pre-training {self.plugin.name} on {self._request.source}"
        return self._encoder(label, self.plugin, self.settings, pairs=pairs, runtime=self.runtime)

    def untrained(self, plugin: Encoder[Any]) -> Step:
        defaults = plugin.settings(self._request.recipe, self._request.sample)
        return self._encoder(
            f"Preparing {plugin.name}", plugin, self.settings if plugin is self.plugin else defaults
        )

    def _encoder(self, label: str, plugin: Encoder[Any], settings: EncoderSettings, **training: Any) -> Step:
        return Step(
            pretraining.encoder, label, plugin=plugin, backbone=self.backbone, settings=settings, **training
        )

    def report(self, encoder: Step) -> Facts:
        """Pre-train if that is still to do, and say how it went."""
        pairs, dev = encoder.arguments["pairs"], self.splits.tables["dev"]
        answers = Step(
            pretraining.score_answers,
            "Answering the source's dev questions",
            plugin=self.plugin,
            encoder=encoder,
            pairs=pairs,
            dev=dev,
            runtime=self.runtime,
        )
        scored, training = self._store.build(answers).facts, self._store.build(encoder).facts
        if scored["also_in_train"]:
            self.notes.append(
                f"The QA score leaves out {scored['also_in_train']:,} dev contexts that were trained on."
            )
        self.notes += training["notes"]
        speed = training["items"] / training["seconds"] if training["seconds"] else None
        return {"qa": scored["qa"], "pairs_per_second": speed, "qa_data": self._store.build(pairs).facts}

    def origin(self) -> Facts:
        return {
            "source": self._request.source,
            "encoder": self.plugin.name,
            "recipe": self._request.recipe,
            "backbone": dict(self.backbone),
            "device": self.runtime.kind,
            "precision": self.runtime.precision,
            "sample": self._request.sample,
        }
