"""The steps that give an encoder."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from quase_harness.answers import AnswerF1
from quase_harness.checkpoint import Checkpoint
from quase_harness.errors import UsageError
from quase_harness.metric import Counts, add
from quase_harness.plan.source_data import SourceData
from quase_harness.plugins import Encoder, QAEncoder
from quase_harness.registry import installed
from quase_harness.request import EncoderRequest
from quase_harness.runtime import Runtime
from quase_harness.steps import pretraining, selection
from quase_harness.store import Facts, Step, Store

SAMPLE_NOTE = (
    "This used --sample: a small synthetic, model-labelled corpus. Its scores say nothing about real text."
)
_PARAGRAPH_WORDS = 60


class EncoderPlan:
    def __init__(self, request: EncoderRequest, store: Store) -> None:
        self._request, self._store = request, store
        self.plugin = installed().encoders[request.encoder]
        self._data = SourceData(request, store) if request.source else None
        if isinstance(self.plugin, QAEncoder):
            if not self._data:
                names = ", ".join(each.name for each in installed().sources)
                raise UsageError(
                    f"The encoder '{self.plugin.name}' needs QA data: add --source. Choices: {names}."
                )
        elif (
            self._data
            or request.source_train
            or request.source_dev
            or request.qa_pairs
            or request.qa_dev_pairs
        ):
            raise UsageError(
                f"The encoder '{self.plugin.name}' uses no QA data: leave out --source and its options."
            )
        self.settings = request.section("pretrain", self.plugin.settings(request.recipe, request.sample))
        self.runtime = Runtime.choose(request.device, request.precision)
        self.notes = [SAMPLE_NOTE] if request.sample else []

    @cached_property
    def backbone(self) -> Checkpoint:
        return Checkpoint.resolve(self._request.backbone_name)

    @property
    def files(self) -> Facts:
        return self._data.files if self._data else {}

    def select(self, held_out: Sequence[Step] = (), task_train: Step | None = None) -> Step:
        """The QA pairs to train on, given the texts of the task that they must not leak."""
        assert self._data
        budget = self._request.qa_pairs
        pairs = Step(
            selection.select_pairs,
            "Choosing QA pairs",
            source=self._data.train,
            budget=budget,
            held_out=held_out,
            task_train=task_train,
        )
        facts = self._store.build(pairs).facts
        if not facts["pairs"] and set(facts["left_out"]) == {selection.UNANSWERABLE}:
            raise UsageError(f"No training question of '{self._request.source}' has an answer.")
        self.notes += self._data.notes
        self.notes += [f"Left out {count:,} QA pairs {why}." for why, count in facts["left_out"].items()]
        if budget and facts["available"] < budget:
            self.notes.append(f"--qa-pairs is {budget:,}, but there are only {facts['available']:,}.")
        return pairs

    def pretrained(self, pairs: Step) -> Step:
        request, plugin = self._request, self.plugin
        assert isinstance(plugin, QAEncoder)
        if self._store.build(pairs).facts["context_words"] > _PARAGRAPH_WORDS and not request.sample:
            defaults = plugin.settings(request.recipe, False).changed(plugin.for_paragraphs(request.recipe))
            self.settings = request.section("pretrain", defaults)
        return Step(
            pretraining.encoder,
            f"Pre-training {plugin.name} on {request.source}",
            plugin=plugin,
            backbone=self.backbone,
            settings=self.settings,
            pairs=pairs,
            runtime=self.runtime,
        )

    def untrained(self, plugin: Encoder[Any], backbone: Checkpoint | None = None) -> Step:
        defaults = plugin.settings(self._request.recipe, self._request.sample)
        return Step(
            pretraining.encoder,
            f"Preparing {plugin.name}",
            plugin=plugin,
            backbone=backbone or self.backbone,
            settings=self.settings if plugin is self.plugin else defaults,
        )

    def base(self, name: str) -> Step:
        """An installed encoder that needs no QA data, or else a backbone as it is."""
        encoders = installed().encoders
        if name not in (each.name for each in encoders):
            return self.untrained(encoders[QAEncoder.baseline], Checkpoint.resolve(name))
        if isinstance(encoders[name], QAEncoder):
            raise UsageError(f"--base takes a backbone or an encoder without QA data, which '{name}' is not.")
        return self.untrained(encoders[name])

    def report(self, encoder: Step) -> Facts:
        """Pre-train if that is still to do, and say how it went."""
        assert self._data
        training, metric = self._store.build(encoder).facts, AnswerF1()
        self.notes += training["notes"]
        counts = {
            name: self._answer(name, each.tables["dev"], encoder) for name, each in self._data.splits.items()
        }
        by_source = {name: metric.details(each) for name, each in counts.items() if each}
        return {
            "qa": {**metric.details(add(counts.values())), "by_source": by_source} if by_source else None,
            "pairs_per_second": training["items"] / training["seconds"] if training["seconds"] else None,
            "qa_data": self._store.build(encoder.arguments["pairs"]).facts,
        }

    def _answer(self, source: str, table: Step, encoder: Step) -> Counts:
        dev = Step(
            selection.select_pairs, "Choosing dev questions", source=table, budget=self._request.qa_dev_pairs
        )
        if not self._store.build(dev).facts["pairs"]:
            self.notes.append(f"No dev question of {source} has an answer, so it has no QA score.")
            return {}
        answers = Step(
            pretraining.score_answers,
            f"Answering the dev questions of {source}",
            plugin=self.plugin,
            encoder=encoder,
            pairs=encoder.arguments["pairs"],
            dev=dev,
            runtime=self.runtime,
        )
        scored = self._store.build(answers).facts
        if seen := scored["also_in_train"]:
            self.notes.append(
                f"The QA score on {source} leaves out {seen:,} dev contexts that were trained on."
            )
        return add([scored["counts"]])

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
