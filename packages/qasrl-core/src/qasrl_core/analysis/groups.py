"""Things that are linked, directly or through others."""

from collections.abc import Callable, Iterable


def connected[T](things: Iterable[T], linked: Callable[[T, T], object]) -> list[list[T]]:
    groups: list[list[T]] = []
    for thing in things:
        joined, apart = [thing], []
        for group in groups:
            if any(linked(thing, other) for other in group):
                joined += group
            else:
                apart.append(group)
        groups = [*apart, joined]
    return groups
