import numpy as np
import pytest

from quase_harness.statistics import holm, paired_gain, with_correction


def accuracy(counts):
    return 100 * counts["correct"] / counts["items"]


def runs(correct):
    return [[{"items": 1, "correct": int(each)} for each in seed] for seed in correct]


def test_pairing_finds_a_gain_that_an_unpaired_test_would_miss():
    items = np.arange(200)
    gain = paired_gain(runs([items < 152]), runs([items < 140]), accuracy)
    assert gain.mean == pytest.approx(6)
    assert 0 < gain.low < 6 < gain.high
    assert 0.0001 < gain.p < 0.001  # the exact test gives 0.0005


def test_equal_arms_show_no_effect():
    same = runs([np.arange(50) < 30] * 3)
    gain = paired_gain(same, same, accuracy)
    assert (gain.mean, gain.low, gain.high, gain.p) == (0, 0, 0, 1)


def test_seeds_that_disagree_give_students_interval():
    treatment = [[{"items": 100, "correct": correct}] * 20 for correct in (51, 52, 56)]
    gain = paired_gain(treatment, [[{"items": 100, "correct": 50}] * 20] * 3, accuracy)
    assert gain.high - gain.mean == pytest.approx(4.3027 * np.std([1, 2, 6], ddof=1) / 3**0.5, rel=1e-3)
    assert gain.p == pytest.approx(0.1885, abs=1e-3)


@pytest.mark.parametrize(("seed_noise", "item_noise"), [(0, 0), (0.15, 0), (0, 0.4), (0.03, 0.3)])
def test_with_no_effect_few_intervals_exclude_zero(seed_noise, item_noise):
    rng = np.random.default_rng(0)

    def arm():
        chance = 0.5 + rng.uniform(-item_noise, item_noise, 60) + rng.normal(0, seed_noise, (3, 1))
        return runs(rng.random((3, 60)) < chance)

    gains = [paired_gain(arm(), arm(), accuracy, resamples=100) for _ in range(300)]
    assert all((gain.p < 0.05) == (gain.low > 0 or gain.high < 0) for gain in gains)
    assert 0.01 < np.mean([gain.p < 0.05 for gain in gains]) < 0.09


def test_a_planted_effect_is_found_with_three_seeds():
    rng = np.random.default_rng(0)

    def trial():
        luck = rng.random((3, 600))
        return paired_gain(runs(luck < 0.8), runs(luck < 0.7), accuracy, resamples=100)

    gains = [trial() for _ in range(40)]
    assert np.mean([gain.verdict == "helps" for gain in gains]) > 0.9
    assert np.mean([gain.low < 10 < gain.high for gain in gains]) > 0.85


def test_holm_steps_down_and_never_reverses_the_order():
    assert holm([0.04, 0.001, 0.03, 0.6]) == pytest.approx([0.09, 0.004, 0.09, 0.6])


def test_a_verdict_needs_the_corrected_p():
    cells = [{"gain": {"p": p, "verdict": "helps"}} for p in (0.001, 0.04, 0.03)]
    corrected = with_correction([*cells, {"status": "failed"}])
    assert [cell["gain"]["verdict"] for cell in corrected[:3]] == [
        "helps",
        "no clear effect",
        "no clear effect",
    ]
    assert with_correction(corrected[1:2])[0]["gain"]["verdict"] == "helps"
