"""QA pairs -> an encoder, and its score on the source's dev set."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from quase_harness import tables
from quase_harness.answers import AnswerF1
from quase_harness.checkpoint import Checkpoint
from quase_harness.jobs import Artifact, Facts
from quase_harness.leaks import squeezed
from quase_harness.plugins import Encoder, QAEncoder
from quase_harness.runtime import Runtime, seed_everything
from quase_harness.settings import EncoderSettings
from quase_harness.trained_encoder import TrainedEncoder


def encoder(
    folder: Path,
    plugin: Encoder[Any],
    backbone: Checkpoint,
    settings: EncoderSettings,
    pairs: Artifact | None = None,
    runtime: Runtime | None = None,
) -> Facts:
    """Without `pairs` nothing is computed, so no runtime is needed and any can share the result."""
    runtime = runtime or Runtime.choose("cpu")
    seed_everything(settings.seed)
    model = plugin.build(backbone, settings).to(runtime.device)
    facts = {}
    if pairs and isinstance(plugin, QAEncoder):
        facts = asdict(plugin.pretrain(model, tables.contexts(pairs.folder), settings, runtime))
    TrainedEncoder(plugin, model, backbone, settings, runtime).save(folder)
    return facts


def score_answers(
    folder: Path, plugin: Encoder[Any], encoder: Artifact, pairs: Artifact, dev: Artifact, runtime: Runtime
) -> Facts:
    """Dev contexts that were also trained on are left out. `plugin` ties the step to the encoder's code."""
    trained_on = {hash(squeezed(context.text)) for context in tables.contexts(pairs.folder)}
    everything = list(tables.contexts(dev.folder))
    contexts = [context for context in everything if hash(squeezed(context.text)) not in trained_on]
    gold = [
        [context.text[start:end] for start, end in question.answers]
        for context in contexts
        for question in context.questions
    ]
    predicted = TrainedEncoder.load(encoder.folder, runtime).answer_all(contexts) if gold else []
    return {"counts": AnswerF1().total(gold, predicted), "also_in_train": len(everything) - len(contexts)}
