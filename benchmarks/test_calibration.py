"""How often an interval excludes zero, in simulation: 50 test documents of 10 items, and 60% accuracy."""

import numpy as np
import pytest

from quase_harness.statistics import paired_gain

TRIALS = 1500


def accuracy(counts):
    return 100 * counts["correct"] / counts["items"]


@pytest.mark.parametrize(("seed_noise", "document_noise"), [(0, 0), (0, 0.1), (0.01, 0.1), (0.05, 0.05)])
@pytest.mark.parametrize(("seeds", "effect"), [(3, 0), (5, 0), (3, 0.15)])
def test_share_of_findings(capsys, request, seeds, effect, seed_noise, document_noise):
    rng = np.random.default_rng(0)

    def arm(chance):
        chance = chance + rng.normal(0, document_noise, 50) + rng.normal(0, seed_noise, (seeds, 1))
        return [
            [{"items": 10, "correct": each} for each in run]
            for run in rng.binomial(10, chance.clip(0, 1)).tolist()
        ]

    share = np.mean(
        [paired_gain(arm(0.6 + effect), arm(0.6), accuracy, resamples=200).p < 0.05 for _ in range(TRIALS)]
    )
    with capsys.disabled():
        print(f"\n{request.node.name}: {share:.1%}")
    assert share > 0.3 if effect else share < 0.065
