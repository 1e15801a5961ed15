"""Batches that fill a budget."""

from collections.abc import Iterable, Sequence

import numpy as np

_BATCHES_PER_POOL = 20


def fill(order: Iterable[int], costs: Sequence[float], budget: float) -> list[list[int]]:
    """Cut `order` into batches that cost at most `budget`. An item over the budget goes alone."""
    batches: list[list[int]] = []
    spent = 0.0
    for index in order:
        if not batches or spent + costs[index] > budget:
            batches.append([])
            spent = 0
        batches[-1].append(int(index))
        spent += costs[index]
    return batches


def by_length(
    lengths: Sequence[float], budget: float, rng: np.random.Generator | None = None
) -> list[list[int]]:
    """Batches of items of like length. With `rng` their members and their order vary."""
    if rng is None:
        return fill(sorted(range(len(lengths)), key=lambda index: -lengths[index]), lengths, budget)
    pools = fill(rng.permutation(len(lengths)), lengths, budget * _BATCHES_PER_POOL)
    batches = [
        batch for pool in pools for batch in fill(sorted(pool, key=lengths.__getitem__), lengths, budget)
    ]
    return [batches[index] for index in rng.permutation(len(batches))]
