"""An encoder and a task's labels -> how well its frozen features explain them."""

from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from quase_harness import tables
from quase_harness.data import length
from quase_harness.errors import UsageError
from quase_harness.jobs import Artifact, Facts
from quase_harness.logme import logme
from quase_harness.plugins import Encoder, TargetTask
from quase_harness.runtime import Runtime
from quase_harness.settings import Layers
from quase_harness.steps.freezing import encoded
from quase_harness.trained_encoder import TrainedEncoder

_WORDS = 8000
_DECISIONS = 20_000


def probe(
    folder: Path,
    task: TargetTask,
    plugin: Encoder[Any],
    encoder: Artifact,
    train: Artifact,
    size: int,
    layers: Layers,
    runtime: Runtime,
) -> Facts:
    """On part of the first seed's training subset. `plugin` ties the step to the encoder's code."""
    rng = np.random.default_rng(0)
    rows = rng.permutation(tables.draw(train.folder, min(size, _WORDS), 1)).tolist()
    examples = tables.examples(train.folder, rows)
    before = accumulate((length(each.texts) for each in examples), initial=0)
    examples = [each for each, words in zip(examples, before, strict=False) if words < _WORDS]

    model, mix = TrainedEncoder.load(encoder.folder, runtime), "upper" if layers == "learned" else layers
    batches = [
        (places, replace(each, vectors=functional.layer_norm(each.vectors.float(), each.vectors.shape[1:])))
        for places, each in encoded(model, [each.texts for each in examples], mix)
    ]
    # Centred, or what all vectors share would drown a product of two.
    centre = torch.cat([each.vectors for _, each in batches]).mean(0)
    decisions = [
        task.probe(replace(each, vectors=each.vectors - centre), [examples[at] for at in places])
        for places, each in batches
    ]
    labels = [label for _, some in decisions for label in some]
    if len(set(labels)) < 2:
        raise UsageError(f"Ranking needs two labels or more, and these {len(examples):,} items have fewer.")
    kept = rng.permutation(len(labels))[:_DECISIONS].tolist()
    evidence = logme(torch.cat([vectors for vectors, _ in decisions])[kept], [labels[at] for at in kept])
    return {"logme": evidence, "examples": len(examples), "decisions": len(kept)}
