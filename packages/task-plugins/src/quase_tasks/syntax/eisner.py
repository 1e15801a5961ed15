"""The k best projective trees with one root, by Eisner's algorithm."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from quase_harness.nn.ragged import Ints

Scores = NDArray[np.float32]

LONGEST = 200
"""The time is cubic, so a longer sentence is parsed in parts, whose roots hang from the first's."""

_RIGHTWARD, _LEFTWARD, _JOINED = range(3)


def best_trees(scores: Scores, k: int) -> list[list[int]]:
    """`scores` is [dependents, 1 + heads], with the root first. Gives each word's head, or -1."""
    if len(scores) <= LONGEST:
        return _Chart(scores[:, 1:], k).trees(scores[:, 0])
    heads: list[int] = []
    for start in range(0, len(scores), LONGEST):
        rows = scores[start : start + LONGEST]
        (part,) = _Chart(rows[:, 1 + start : 1 + start + LONGEST], 1).trees(rows[:, 0])
        root = heads.index(-1) if heads else -1
        heads += [root if head < 0 else start + head for head in part]
    return [heads]


@cache
def _ranks(k: int) -> Ints:
    """[2, pairs]: the pairs of ranks in two sorted lists whose sum can be among the k best."""
    return np.array([(a, b) for a in range(k) for b in range(k // (a + 1))]).T


class _Chart:
    """For each span of words, the k best subtrees headed by its first word or by its last.

    A joined span is one of each side by side, and becomes a subtree with an arc in either direction.
    """

    def __init__(self, arcs: Scores, k: int) -> None:
        n, self._k, self._pairs = len(arcs), k, _ranks(k)
        self._scores = np.full((3, n, n, k), -np.inf, dtype=np.float32)
        self._back = np.zeros((3, n, n, k), dtype=np.int64)
        rightward, leftward, joined = self._scores
        self._scores[:_JOINED, range(n), range(n), 0] = 0
        for width in range(1, n):
            first = np.arange(n - width)[:, None]
            last, split = first + width, first + np.arange(width)  # [spans, 1] and [spans, splits]
            self._keep(_JOINED, width, rightward[first, split], leftward[split + 1, last])
            to_right = joined[first, split + 1] + arcs[split + 1, first, None]
            self._keep(_RIGHTWARD, width, to_right, rightward[split + 1, last])
            self._keep(
                _LEFTWARD, width, leftward[first, split], joined[split, last] + arcs[split, last, None]
            )

    def _best(self, left: Scores, right: Scores) -> tuple[Scores, Ints]:
        """Two of [spans, splits, k] -> [spans, k] sums, and the split and the pair of ranks of each."""
        sums = (left[..., self._pairs[0]] + right[..., self._pairs[1]]).reshape(len(left), -1)
        rows = np.arange(len(sums))[:, None]
        top = np.argpartition(-sums, self._k - 1)[:, : self._k]
        top = top[rows, np.argsort(-sums[rows, top])]
        return sums[rows, top], top

    def _keep(self, kind: int, width: int, left: Scores, right: Scores) -> None:
        first = np.arange(len(left))
        where = (kind, first, first + width)
        self._scores[where], self._back[where] = self._best(left, right)

    def _choice(self, code: int) -> tuple[int, int, int]:
        offset, pair = divmod(int(code), self._pairs.shape[1])
        return offset, *self._pairs[:, pair].tolist()

    def trees(self, roots: Scores) -> list[list[int]]:
        before, after = self._scores[_LEFTWARD, 0] + roots[:, None], self._scores[_RIGHTWARD, :, -1]
        (totals,), (codes,) = self._best(before[None], after[None])
        return [self._heads(*self._choice(code)) for code in codes[totals > -np.inf]]

    def _heads(self, root: int, left_rank: int, right_rank: int) -> list[int]:
        heads = [-1] * self._scores.shape[1]
        waiting = [(_LEFTWARD, 0, root, left_rank), (_RIGHTWARD, root, len(heads) - 1, right_rank)]
        for kind, first, last, rank in waiting:
            if first == last:
                continue
            offset, a, b = self._choice(self._back[kind, first, last, rank])
            split = first + offset
            if kind == _JOINED:
                waiting += [(_RIGHTWARD, first, split, a), (_LEFTWARD, split + 1, last, b)]
            elif kind == _RIGHTWARD:
                heads[split + 1] = first
                waiting += [(_JOINED, first, split + 1, a), (_RIGHTWARD, split + 1, last, b)]
            else:
                heads[split] = last
                waiting += [(_LEFTWARD, first, split, a), (_JOINED, split, last, b)]
        return heads
