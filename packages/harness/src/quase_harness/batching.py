"""Batches that fill a budget."""

from collections.abc import Iterable, Sequence

import numpy as np

_BATCHES_PER_POOL = 20


def fill(order: Iterable[int], costs: Sequence[float], budget: float, reach: int = 1) -> list[list[int]]:
    """Cut `order` into batches that cost at most `budget`. An item over the budget goes alone.

    An item joins the first of the last `reach` batches that has room, so more of them leave fewer gaps.
    """
    batches: list[list[int]] = []
    spent: list[float] = []
    for index in order:
        for at in range(max(0, len(batches) - reach), len(batches)):
            if spent[at] + costs[index] <= budget:
                batches[at].append(int(index))
                spent[at] += costs[index]
                break
        else:
            batches.append([int(index)])
            spent.append(costs[index])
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
