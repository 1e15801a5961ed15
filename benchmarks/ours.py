"""The harness's side of each race."""

import os
from tempfile import mkdtemp

import quase_harness
from quase_harness import memory
from quase_harness.checkpoint import Checkpoint
from quase_harness.registry import installed
from quase_harness.runtime import Runtime
from quase_harness.steps.freezing import encoded
from quase_harness.timing.measuring import timed

_EPOCHS = 3  # a run's first step also pages its weights in, which the peers have done before they are timed


def pretraining(backbone, encoder, contexts, changes):
    """Unlike the peers', its time includes setting up the optimiser."""
    runtime, plugin = Runtime.choose(), installed().encoders[encoder]
    settings = plugin.settings("paper", False).changed({"epochs": 1, "learning_rate": 1e-5, **changes})
    model = plugin.build(Checkpoint.resolve(backbone), settings).to(runtime.device)

    def train():
        report = plugin.pretrain(model, contexts, settings, runtime)
        return report.items, report.seconds

    return train


def _small_run(backbone, task, epochs=1, **options):
    sample = installed().tasks[task].sample
    small = {"seeds": 1, "dev_size": 1, "test_size": 1, "set": {"task.epochs": epochs}}
    return quase_harness.run(encoder="bert", backbone=backbone, task=task, **small, **{**sample, **options})


def fine_tuning(backbone, task, file):
    os.environ["HARNESS_HOME"] = mkdtemp(dir=file.parent)
    # Like the peers, and like the batches of a longer run, the passes reuse the first one's memory.
    memory.release_freed = lambda: None

    def train():
        quase_harness.prune_cache(kind=["fit"])
        result = _small_run(backbone, task, _EPOCHS, train=file)
        (rate,) = (step["per_second"] for step in result["steps"] if step["per_second"])
        items = _EPOCHS * result["sizes"]["train"]
        return items, items / rate

    return train


def word_features(backbone, sentences):
    encoder, inputs = (
        quase_harness.load(_small_run(backbone, "ner")["encoder_model"]),
        [[each] for each in sentences],
    )
    return timed(
        sum(map(len, sentences)), lambda: [each.words() for _, each in encoded(encoder, inputs, "upper")]
    )


def entities(backbone, sentences):
    model, task = quase_harness.load(_small_run(backbone, "ner")["model"]), installed().tasks["ner"]
    texts = [" ".join(words) for words in sentences]

    def predict():
        return model.predict([example for text in texts for example in task.from_text(text, None)])

    return timed(sum(map(len, sentences)), predict)
