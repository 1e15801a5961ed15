"""L2 logistic regression, on features that are conjoined with the views of a label."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from qasrl_core.baselines.features import views
from qasrl_core.role_mapping import Label
from quase_harness.errors import UsageError

Numbers = NDArray[np.int64]
Sample = tuple[Numbers, Label]

_VIEW_BITS = 20
_FEWEST_SAMPLES = 2  # a feature seen once would only be memorised


class ConjoinedClassifier:
    """Features become numbers once, so that conjoining them with many labels is arithmetic."""

    def __init__(self, c: float) -> None:
        self._model = LogisticRegression(alpha=1 / c, solver="newton-cg")
        self._features: dict[str, int] = {}
        self._views: dict[str, int] = {}

    def numbered(self, features: Iterable[str]) -> Numbers:
        return _numbered(features, self._features)

    def fit(self, samples: Sequence[Sample], positive: Sequence[bool]) -> None:
        if len(set(positive)) < 2:
            raise UsageError("There are too few training questions within the template to learn from.")
        pairs, sizes = self._conjoined(samples)
        seen, counts = np.unique(pairs, return_counts=True)
        self._columns = seen[counts >= _FEWEST_SAMPLES]
        self._model.fit(self._matrix(pairs, sizes), positive)

    def scores(self, samples: Sequence[Sample]) -> NDArray[np.float64]:
        return np.asarray(self._model.decision_function(self._matrix(*self._conjoined(samples))))

    def _conjoined(self, samples: Sequence[Sample]) -> tuple[Numbers, list[int]]:
        labels = {
            label: _numbered(views(label), self._views) for label in dict.fromkeys(s[1] for s in samples)
        }
        rows = [((features << _VIEW_BITS)[:, None] + labels[label]).ravel() for features, label in samples]
        return np.concatenate(rows), [len(row) for row in rows]

    def _matrix(self, pairs: Numbers, sizes: Sequence[int]) -> Any:
        columns = np.minimum(self._columns.searchsorted(pairs), len(self._columns) - 1)
        known = (self._columns[columns] == pairs).astype(np.float64)
        starts = np.cumsum([0, *sizes], dtype=np.int32)
        matrix = sparse.csr_matrix(
            (known, columns.astype(np.int32), starts), (len(sizes), len(self._columns))
        )
        matrix.eliminate_zeros()
        return matrix


def _numbered(names: Iterable[str], numbers: dict[str, int]) -> Numbers:
    return np.array([numbers.setdefault(name, len(numbers)) for name in dict.fromkeys(names)], dtype=np.int64)
