"""LogME (You et al. 2021): how well some features explain labels, with no training.

It is the log evidence of a Bayesian linear regression, whose two variances are fitted. Unlike the
fit itself, the evidence does not reward features for being many.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

_ITERATIONS = 30
_TINY = 1e-9


def logme(features: Tensor, labels: Sequence[str]) -> float:
    """Nats for each row of [rows, width], beyond those of a model with no features.

    Labels count by their frequency, not equally as in the paper, since the tasks' metrics do too.
    """
    numbers = torch.from_numpy(np.unique(labels, return_inverse=True)[1])
    targets = functional.one_hot(numbers).to(features)  # [rows, labels]
    shares, rows = targets.mean(0).double(), len(features) - 1  # the mean takes one degree of freedom
    spectrum, along = _spectrum(features - features.mean(0), targets - targets.mean(0))
    total = len(features) * shares * (1 - shares)
    outside = (total - along.sum(0)).clamp(min=0)  # what no weights can explain

    ratio = spectrum.mean().clamp(min=_TINY).expand_as(shares)  # the prior's precision over the noise's
    for _ in range(_ITERATIONS):  # MacKay's updates, for all labels at once
        shrunk = spectrum / (spectrum + ratio)  # [directions, labels]
        residual = (along * (1 - shrunk) ** 2).sum(0) + outside
        weights = (along * shrunk / (spectrum + ratio)).sum(0)
        ratio = (shrunk.sum(0) * residual / ((rows - shrunk.sum(0)) * weights + _TINY)).clamp(
            _TINY, 1 / _TINY
        )
    # With the noise at its best, this is all that is left of the evidence.
    unexplained = (along * ratio / (spectrum + ratio)).sum(0) + outside
    gained = -0.5 * ((unexplained / total).log() + (spectrum / ratio).log1p().sum(0) / rows)
    return float(shares @ gained)


def _spectrum(features: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    """The squared singular values, [directions, 1], and the targets' squares along those directions."""
    tall = len(features) > features.shape[1]
    values, vectors = torch.linalg.eigh(features.T @ features if tall else features @ features.T)
    real = values > 1e-6 * values[-1]
    values, vectors = values[real, None].double(), vectors[:, real]
    along = (vectors.T @ (features.T @ targets if tall else targets)).double() ** 2
    return values, along / values if tall else along
