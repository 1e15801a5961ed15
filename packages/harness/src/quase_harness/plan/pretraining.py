"""The steps that pre-train an encoder on a source and score its answers."""

from collections.abc import Sequence
from functools import cached_property

from quase_harness import cards
from quase_harness.answers import AnswerF1
from quase_harness.errors import UsageError
from quase_harness.jobs import Facts
from quase_harness.metric import add
from quase_harness.plan.encoder import EncoderPlan
from quase_harness.plugins import QAEncoder
from quase_harness.steps import answering, pretraining, publishing, selection
from quase_harness.steps.fitting import PREDICTIONS
from quase_harness.store import Step

_PARAGRAPH_WORDS = 60


class Pretraining:
    def __init__(self, plan: EncoderPlan, held_out: Sequence[Step] = (), **task_texts: object) -> None:
        """Chooses the QA pairs. The other arguments tell `select_pairs` what they must not leak."""
        assert plan.data
        assert isinstance(plan.plugin, QAEncoder)
        self._plan, self._data, self._build = plan, plan.data, plan.planner.store.build
        request, budget = plan.request, plan.request.qa_pairs
        self.pairs = plan.planner.step(
            selection.select_pairs,
            f"Choosing QA pairs of {request.source}",
            source=plan.data.train,
            budget=budget,
            held_out=[*held_out, *plan.held_out],
            **task_texts,
        )
        self.qa_data = facts = self._build(self.pairs).facts
        if not facts["pairs"] and set(facts["left_out"]) == {selection.UNANSWERABLE}:
            raise UsageError(f"No training question of '{request.source}' has an answer.")
        self.files, self.notes = plan.data.files, plan.data.notes
        self.notes += [f"Left out {count:,} QA pairs {why}." for why, count in facts["left_out"].items()]
        if budget and facts["available"] < budget:
            self.notes.append(f"--qa-pairs is {budget:,}, but there are only {facts['available']:,}.")

        self.settings = plan.settings
        if facts["context_words"] > _PARAGRAPH_WORDS and not request.sample:
            defaults = plan.plugin.settings(request.recipe, False)
            self.settings = request.section(
                "pretrain", defaults.changed(plan.plugin.for_paragraphs(request.recipe))
            )

    @cached_property
    def encoder(self) -> Step:
        plan = self._plan
        return plan.planner.step(
            pretraining.encoder,
            f"Pre-training {plan.plugin.name} on {plan.request.source}",
            plugin=plan.plugin,
            backbone=plan.backbone,
            settings=self.settings,
            pairs=self.pairs,
            runtime=plan.runtime,
        )

    @cached_property
    def answers(self) -> dict[str, Step]:
        """For each source that has a dev question with an answer."""
        plan, steps = self._plan, {}
        for source, splits in self._data.splits.items():
            dev = plan.planner.step(
                selection.select_pairs,
                f"Choosing dev questions of {source}",
                source=splits.tables["dev"],
                budget=plan.request.qa_dev_pairs,
            )
            if self._build(dev).facts["pairs"]:
                steps[source] = plan.planner.step(
                    answering.score_answers,
                    f"Answering the dev questions of {source} with {plan.plugin.name}",
                    plugin=plan.plugin,
                    encoder=self.encoder,
                    pairs=self.pairs,
                    dev=dev,
                    runtime=plan.runtime,
                )
        return steps

    @cached_property
    def report(self) -> Facts:
        """Pre-trains if that is still to do, and says how it went."""
        training, metric = self._build(self.encoder).facts, AnswerF1()
        notes, counts = [*self.notes, *training["notes"]], {}
        for source in self._data.splits:
            if source not in self.answers:
                notes.append(f"No dev question of {source} has an answer, so it has no QA score.")
                continue
            scored = self._build(self.answers[source]).facts
            if seen := scored["also_in_train"]:
                notes.append(
                    f"The QA score on {source} leaves out {seen:,} dev contexts that were trained on."
                )
            if scored["counts"]:
                counts[source] = add([scored["counts"]])
        by_source = {source: metric.details(each) for source, each in counts.items()}
        own = [each for source, each in counts.items() if source in self._data.trained_on]
        return {
            "qa": {**metric.details(add(own)), "by_source": by_source} if own else None,
            "qa_predictions": {
                source: str(self._build(self.answers[source]).folder / PREDICTIONS) for source in counts
            },
            "pairs_per_second": training["items"] / training["seconds"] if training["seconds"] else None,
            "qa_data": self.qa_data,
            "notes": notes,
        }

    @property
    def credits(self) -> list[Facts]:
        return [self._data.splits[name].credit for name in self._data.trained_on]

    @cached_property
    def model(self) -> Step:
        """The encoder with its card."""
        about = {
            **self._plan.origin(),
            **self.report,
            "source": "+".join(self._data.trained_on),  # one folder, in whatever order a union was typed
            "settings": {"pretrain": self.settings.model_dump()},
        }
        label = f"Saving {about['encoder']} pre-trained on {about['source']}"
        card = cards.of_encoder(about, self.credits)
        return Step(publishing.model, label, weights=self.encoder, card=card)
