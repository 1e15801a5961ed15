"""A frozen backbone's vectors, computed once for all the epochs that are left."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor

from quase_encoders.alignment import Row
from quase_encoders.backbone import PIECES_PER_PASS
from quase_encoders.qa_model import QAModel
from quase_harness import batching
from quase_harness.nn.ragged import Ragged
from quase_harness.runtime import Runtime


class FrozenBackbone:
    """Keeps as many of `rows` as fit in `room` bytes, on the backbone's device. Others are read each time."""

    def __init__(self, model: QAModel, rows: Iterable[Row], room: float, runtime: Runtime) -> None:
        self._model, self._dtype = model, runtime.dtype
        self._kept: dict[bytes, Tensor] = {}
        distinct = list({_key(row): row for row in rows}.values())
        lengths = [len(row.ids) for row in distinct]
        fitting = np.searchsorted(np.cumsum(lengths) * model.backbone.width * runtime.dtype.itemsize, room)
        with runtime.autocast():
            for batch in batching.by_length(lengths[:fitting], PIECES_PER_PASS):
                self._kept |= self._vectors([distinct[index] for index in batch])

    @torch.no_grad()
    def _vectors(self, rows: Sequence[Row]) -> dict[bytes, Tensor]:
        states = self._model.states(rows)
        parts = states.values.to(self._dtype).split(states.lengths.tolist())
        return {_key(row): part for row, part in zip(rows, parts, strict=True)}

    def __call__(self, rows: Sequence[Row]) -> Ragged:
        keys = [_key(row) for row in rows]
        missing = [row for row, key in zip(rows, keys, strict=True) if key not in self._kept]
        new = self._vectors(missing) if missing else {}
        values = torch.cat([new[key] if key in new else self._kept[key] for key in keys])
        return Ragged(values.float(), np.array([len(row.ids) for row in rows]))


def _key(row: Row) -> bytes:
    return row.ids.tobytes() + row.types.tobytes()
