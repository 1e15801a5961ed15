"""An encoder's vectors for the rows of a table: stored once, then memory-mapped."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from quase_harness.encoding import Encoding
from quase_harness.nn.ragged import starts_of

_SHARD_BYTES = 2**28  # a shard is written at once, so this bounds the memory that writing takes
_SHARE_OF_FREE_MEMORY = 0.25


def write_features(folder: Path, batches: Iterable[tuple[Sequence[int], Encoding]]) -> None:
    """Store each batch's encoding under its row numbers."""
    waiting: list[tuple[Sequence[int], Encoding]] = []
    size = 0
    for rows, encoding in batches:
        waiting.append((rows, encoding))
        size += encoding.vectors.nbytes
        if size >= _SHARD_BYTES:
            _write_shard(folder, waiting)
            waiting, size = [], 0
    if waiting:
        _write_shard(folder, waiting)


def _write_shard(folder: Path, batches: Sequence[tuple[Sequence[int], Encoding]]) -> None:
    rows, encodings = zip(*batches, strict=True)
    tensors = {
        "rows": torch.from_numpy(np.concatenate(rows)),
        "lengths": torch.from_numpy(np.concatenate([each.lengths for each in encodings])),
        "places": torch.from_numpy(np.concatenate([each.places for each in encodings])),
        "vectors": torch.cat([each.vectors for each in encodings]),
    }
    save_file(tensors, folder / f"features-{rows[0][0]}.safetensors")


class StoredFeatures:
    """Empty where the features were over the disk cap. They move to a GPU that has room for them."""

    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self._shards = [load_file(path) for path in sorted(folder.glob("features-*.safetensors"))]
        size = sum(shard["vectors"].nbytes for shard in self._shards)
        if (
            device != "cpu"
            and size < _SHARE_OF_FREE_MEMORY * torch.cuda.mem_get_info(torch.device(device))[0]
        ):
            for shard in self._shards:
                shard["vectors"] = shard["vectors"].to(device)
        rows = max((int(shard["rows"].max()) + 1 for shard in self._shards), default=0)
        self._where = np.zeros((rows, 3), dtype=np.int64)  # shard, first piece, the piece after the last
        for number, shard in enumerate(self._shards):
            lengths = shard["lengths"].numpy()
            starts = starts_of(lengths)
            self._where[shard["rows"].numpy()] = np.stack(
                [np.full_like(starts, number), starts, starts + lengths], 1
            )

    def __len__(self) -> int:
        return len(self._where)

    def __getitem__(self, rows: Sequence[int]) -> Encoding:
        where = self._where[list(rows)]
        vectors, places = (
            torch.cat([self._shards[shard][name][start:end] for shard, start, end in where.tolist()])
            for name in ("vectors", "places")
        )
        return Encoding(vectors, where[:, 2] - where[:, 1], places.numpy())
