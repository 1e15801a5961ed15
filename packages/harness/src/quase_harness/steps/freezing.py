"""An encoder and texts -> frozen features."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from quase_harness import batching, progress, tables
from quase_harness.data import Input, length
from quase_harness.encoding import Encoding
from quase_harness.features import write_features
from quase_harness.jobs import Artifact, Facts
from quase_harness.plugins import Encoder
from quase_harness.runtime import Runtime
from quase_harness.settings import Layers
from quase_harness.trained_encoder import TrainedEncoder

_WORDS_PER_BATCH = 1500
_PROBES = 16


def features(
    folder: Path,
    plugin: Encoder[Any],
    encoder: Artifact,
    texts: Artifact,
    draw: Sequence[int] | None,
    layers: Layers,
    disk_cap_gb: float,
    runtime: Runtime,
) -> Facts:
    """Of every row, or of the `draw` of a size and a seed. Writes nothing if they would pass the disk cap.

    `plugin` ties the step to the encoder's code.
    """
    model = TrainedEncoder.load(encoder.folder, runtime)
    chosen = tables.draw(texts.folder, *draw) if draw else None
    inputs = list(tables.inputs(texts.folder, chosen))
    numbers = chosen or range(len(inputs))
    lengths = [length(each) + 1 for each in inputs]

    probes = range(0, len(inputs), len(inputs) // _PROBES + 1)
    probed = model.encode([inputs[row] for row in probes], layers).vectors.nbytes
    if probed * sum(lengths) / sum(lengths[row] for row in probes) > disk_cap_gb * 1e9:
        progress.note("These features would pass features.disk_cap_gb, so they are computed when needed.")
        return {"stored": False}

    def batches() -> Iterator[tuple[Sequence[int], Encoding]]:
        with progress.bar(sum(lengths)) as advance:
            for rows, encoding in encoded(model, inputs, layers):
                yield [numbers[row] for row in rows], replace(encoding, vectors=encoding.vectors.cpu())
                advance(sum(lengths[row] for row in rows))

    write_features(folder, batches())
    return {"stored": True}


def encoded(
    model: TrainedEncoder, inputs: Sequence[Input], layers: Layers
) -> Iterator[tuple[list[int], Encoding]]:
    """In batches, each with its places among `inputs`."""
    lengths = [length(each) + 1 for each in inputs]
    with model.runtime.autocast():  # held open, so that the weights are cast once for all batches
        for rows in batching.by_length(lengths, _WORDS_PER_BATCH):
            yield rows, model.encode([inputs[row] for row in rows], layers)
