"""Dependency trees, from any parser."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

ROOT = -1


@dataclass(frozen=True)
class Tree:
    """Each word's tag, head and relation. A sentence's parses are a list of these, the best first."""

    tags: Sequence[str]
    heads: Sequence[int]
    relations: Sequence[str]

    def __post_init__(self) -> None:
        if not all(ROOT <= head < len(self.heads) for head in self.heads):
            raise ValueError("a head lies outside its sentence")
        if len(self._ancestors) < len(self.heads):
            raise ValueError("the heads form a cycle, not a tree")

    @cached_property
    def children(self) -> list[list[int]]:
        """By word, and last those of the root."""
        found: list[list[int]] = [[] for _ in range(len(self.heads) + 1)]
        for word, head in enumerate(self.heads):
            found[head].append(word)
        return found

    @cached_property
    def _ancestors(self) -> dict[int, tuple[int, ...]]:
        """From each word itself upwards."""
        found: dict[int, tuple[int, ...]] = {}
        waiting = list(self.children[ROOT])
        for word in waiting:
            found[word] = (word, *found.get(self.heads[word], ()))
            waiting += self.children[word]
        return found

    def heads_of(self, words: Collection[int]) -> list[int]:
        """Those whose parent lies outside, the highest first."""
        outer = (word for word in words if self.heads[word] not in words)
        return sorted(outer, key=lambda word: (len(self._ancestors[word]), word))

    def path(self, start: int, end: int) -> str:
        """The relations up from `start` and down to `end`."""
        up, down = self._ancestors[start], self._ancestors[end]
        steps = [f"↑{self.relations[word]}" for word in up if word not in down]
        return "".join(steps + [f"↓{self.relations[word]}" for word in reversed(down) if word not in up])
