"""Examples and encoders -> a task model -> its predictions on the test set."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypedDict

from torch import nn

from quase_harness import batching, tables
from quase_harness.data import length
from quase_harness.features import StoredFeatures
from quase_harness.jobs import Artifact, Facts, write_json
from quase_harness.plugins import Encoder, TargetTask
from quase_harness.runtime import Runtime, seed_everything
from quase_harness.settings import Layers, TaskSettings
from quase_harness.store import copy_files
from quase_harness.trained_model import Design, Encoders, Items, TrainedModel, encoder_folder
from quase_harness.training import Trainer

PREDICTIONS = "predictions.json"


class Subset(TypedDict):
    table: Artifact
    size: int
    features: Sequence[Artifact]
    """One for each encoder, or none when the encoders are tuned."""


def fit(
    folder: Path,
    task: TargetTask,
    model: str,
    tune: str,
    layers: Layers,
    settings: TaskSettings,
    plugins: Sequence[Encoder[Any]],
    encoders: Sequence[Artifact],
    train: Subset,
    dev: Subset,
    seed: int,
    runtime: Runtime,
) -> Facts:
    """Baseline and treatment differ in `encoders` alone. `plugins` ties the step to their code."""
    training, development = _draw(train, runtime, seed), _draw(dev, runtime)
    labels = sorted({label for example in training.examples for label in task.labels(example)})
    side_by_side = Encoders([each.folder for each in encoders], layers, runtime)
    shapes = [list(each.vectors.shape[1:]) for each in side_by_side.encode(training, [0])]
    design = Design(
        task=task.name,
        model=model,
        tune=tune,
        layers=layers,
        labels=labels,
        shapes=shapes,
        settings=settings.model_dump(),
    )
    seed_everything(seed)  # after the encoders are loaded, so that both arms start from the same head
    network = TrainedModel(task, design, side_by_side, runtime)
    tuned = [side_by_side.get(number) for number in range(len(encoders))] if tune == "finetune" else []
    whole = nn.ModuleList([network, *(each.model for each in tuned)])
    lengths = [length(example.texts) for example in training.examples]

    def dev_score() -> float:
        whole.eval()
        predicted = network.predict_items(development)
        gold = [example.target for example in development.examples]
        return task.metric.score(task.metric.total(_entries(task, gold), _entries(task, predicted)))

    report = Trainer(
        model=whole,
        batches=lambda rng: batching.by_length(lengths, settings.batch_words, rng),
        loss=lambda batch: network.loss(training, batch),
        epochs=settings.epochs_for(len(batching.by_length(lengths, settings.batch_words))),
        schedule=settings,
        runtime=runtime,
        seed=seed,
        own_rates=[(each.model, settings.encoder_learning_rate) for each in tuned],
        dev_score=dev_score,
    ).train()

    network.save(folder)
    for number, encoder in enumerate(encoders):
        if tuned:
            tuned[number].save(encoder_folder(folder, number))
        else:
            copy_files(encoder.folder, encoder_folder(folder, number), link=True)
    return asdict(report)


def predict(
    folder: Path,
    task: TargetTask,
    plugins: Sequence[Encoder[Any]],
    model: Artifact,
    test: Subset,
    runtime: Runtime,
) -> Facts:
    items = _draw(test, runtime)
    network = TrainedModel.load(model.folder, runtime)
    gold = [example.target for example in items.examples]
    write_json(
        folder / PREDICTIONS,
        {
            "gold": _entries(task, gold),
            "predicted": _entries(task, network.predict_items(items)),
            "documents": [
                example.document for example in items.examples for _ in task.entries(example.target)
            ],
        },
    )
    labels = {label for example in items.examples for label in task.labels(example)}
    return {"unseen_labels": sorted(labels.difference(network.design.labels))}


def _draw(subset: Subset, runtime: Runtime, seed: int = 0) -> Items:
    table = subset["table"].folder
    rows = tables.draw(table, subset["size"], seed)
    return Items(
        tables.examples(table, rows),
        rows,
        [StoredFeatures(each.folder, runtime.device) for each in subset["features"]],
    )


def _entries(task: TargetTask, targets: Sequence[Any]) -> list[Any]:
    return [entry for target in targets for entry in task.entries(target)]
