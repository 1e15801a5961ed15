"""QA pairs -> an encoder."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from quase_harness import tables
from quase_harness.checkpoint import Checkpoint
from quase_harness.jobs import Artifact, Facts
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
