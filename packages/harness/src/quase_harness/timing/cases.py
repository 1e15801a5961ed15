"""The work that is timed. It is that of a real run, with the steps around it done once beforehand."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from quase_harness import tables
from quase_harness.data import Input, length
from quase_harness.errors import UsageError
from quase_harness.jobs import FORMAT, Facts
from quase_harness.plan.encoder import EncoderPlan
from quase_harness.plan.planner import Planner
from quase_harness.plan.pretraining import Pretraining
from quase_harness.plan.source_data import SourceData, source_names
from quase_harness.plan.task import TaskPlan
from quase_harness.plan.task_data import TaskData
from quase_harness.plugins import QAEncoder
from quase_harness.registry import installed
from quase_harness.request import EncoderRequest, RunRequest, size_of
from quase_harness.steps.freezing import encoded
from quase_harness.store import Store
from quase_harness.timing.measuring import Stopwatch, timed
from quase_harness.trained_encoder import TrainedEncoder
from quase_harness.trained_model import TrainedModel

_WORDS = {"cpu": 3000, "cuda": 100_000}
"""In one pass."""
_WORDS_PER_PAIR = 15
_ON_SAMPLE = "The text is the plugins' synthetic sample. Give --source-train or --train to time your own."


def bench(encoder: str | None, options: Facts, seconds: float, store: Store) -> Facts:
    requests, planner = _requests(encoder, options), Planner(store)
    first = requests[0]
    runtime = planner.runtime(first.device, first.precision)
    cases = [Cases(each, planner) for each in requests]
    watch = Stopwatch(runtime, seconds)
    measured = [case for each in cases for case in each.measure(watch)]
    return {
        "format": FORMAT,
        "backbone": first.backbone_name,
        "device": torch.cuda.get_device_name(runtime.device) if runtime.kind == "cuda" else runtime.kind,
        "threads": torch.get_num_threads(),
        "precision": runtime.precision,
        "matmul_gflops": watch.matmul_rate / 1e9,
        "cases": measured,
        "notes": [_ON_SAMPLE] * any(each.on_sample for each in cases),
    }


def _requests(encoder: str | None, options: Facts) -> Sequence[EncoderRequest]:
    """They differ in their encoder alone."""
    if "task" in options:
        return [RunRequest.parse({"encoder": encoder or QAEncoder.baseline, **options})]
    for name in options:
        if name in RunRequest.model_fields and name not in EncoderRequest.model_fields:
            raise UsageError(f"--{name.replace('_', '-')} needs --task.")
    names = [encoder] if encoder else [each.name for each in installed().encoders if each.in_default_matrix]
    return [EncoderRequest.parse({"encoder": name, **options}) for name in names]


class Cases:
    """Those of a task if the request has one, and otherwise those of its encoder."""

    def __init__(self, request: EncoderRequest, planner: Planner) -> None:
        self._request, self._planner, self._build = request, planner, planner.store.build
        self._words = _WORDS[planner.runtime(request.device, request.precision).kind]
        self._asking = request.changed(
            {
                "source": request.source or _some_source(),
                "qa_pairs": request.qa_pairs or self._words // _WORDS_PER_PAIR,
            }
        )
        asks = isinstance(installed().encoders[request.encoder], QAEncoder)
        plain = request.changed({"source": None, "source_train": (), "qa_pairs": None})
        self._plan = EncoderPlan(self._asking if asks else plain, planner)
        self.on_sample = False

    def measure(self, watch: Stopwatch) -> Iterator[Facts]:
        if isinstance(self._request, RunRequest):
            return self._of_task(self._request, watch)
        return self._of_encoder(watch)

    def _of_encoder(self, watch: Stopwatch) -> Iterator[Facts]:
        plan, plugin, asking = self._plan, self._plan.plugin, self._asking
        self.on_sample = not asking.source_train and bool(
            installed().sources[source_names(asking.source or "")[0]].sample
        )
        data = SourceData(asking.changed({"sample": self.on_sample}), self._planner)
        settings = plan.settings
        if isinstance(plugin, QAEncoder):
            plan.data = data
            pretraining = Pretraining(plan)
            contexts = list(tables.contexts(self._build(pretraining.pairs).folder))
            settings = pretraining.settings.changed({"epochs": 1} if hasattr(settings, "epochs") else {})
        model = plugin.build(plan.backbone, settings).to(plan.runtime.device).eval()
        encoder = TrainedEncoder(plugin, model, plan.backbone, settings, plan.runtime)

        inputs = self._filling(list(islice(tables.inputs(self._build(data.train).folder), self._words)))
        words = sum(map(length, inputs))
        encoding = timed(words, lambda: deque(encoded(encoder, inputs, "upper"), maxlen=0))
        yield watch.measure(plugin.name, "encoding", "words", encoding)
        if isinstance(plugin, QAEncoder):

            def pretrain() -> tuple[int, float]:
                report = plugin.pretrain(model, contexts, settings, plan.runtime)
                return report.items, report.seconds

            answering = timed(pretraining.qa_data["pairs"], lambda: encoder.answer_all(contexts))
            yield watch.measure(plugin.name, "answering", "questions", answering)
            yield watch.measure(plugin.name, "pre-training", "pairs", pretrain, training=True)

    def _filling(self, inputs: Sequence[Input]) -> list[Input]:
        return list(islice(cycle(inputs), ceil(self._words * len(inputs) / sum(map(length, inputs)))))

    def _of_task(self, request: RunRequest, watch: Stopwatch) -> Iterator[Facts]:
        changes = {**request.set, "task.epochs": 1, "features.whole_split_words": 0}
        plan = TaskPlan(request.changed({"seeds": 1, "set": changes}), self._planner)
        self.on_sample = not (request.train or request.corpus) and bool(plan.task.sample)
        plan.data = data = TaskData.of(request.changed({"sample": self.on_sample}), self._planner)
        available = data.available["train"]
        size = request.train_size or str(ceil(self._words * available / data.words["train"]))
        sizes = {"train": min(size_of(size, available), available), "dev": 1, "test": 1}
        arm = plan.arm([self._plan.untrained(self._plan.plugin)], sizes, request.encoder)
        job = self._planner.store.job(arm.models[0])
        table = self._build(data.tables["train"]).folder
        examples = tables.examples(table, tables.draw(table, sizes["train"], 1))
        words = sum(length(each.texts) for each in examples)
        name = f"{plan.task.name} ({plan.model}, {plan.tune}) on {request.encoder}"

        def train() -> tuple[int, float]:
            with TemporaryDirectory() as folder:
                return words, (job.function(Path(folder), **job.arguments) or {})["seconds"]

        yield watch.measure(name, "training", "words", train, training=True)
        model = TrainedModel.load(self._build(arm.models[0]).folder, self._plan.runtime)
        yield watch.measure(name, "predicting", "words", timed(words, lambda: model.predict(examples)))


def _some_source() -> str:
    sources = [each for each in installed().sources if each.sample]
    if not sources:
        raise UsageError("No installed source has a sample: give --source and --source-train.")
    return max(sources, key=lambda each: each.in_default_matrix).name
