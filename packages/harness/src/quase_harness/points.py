"""What can go wrong with an entry point, in the same words for plugins and for commands."""

from collections.abc import Iterable
from importlib.metadata import EntryPoint


def package_of(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.module


def failure(point: EntryPoint, error: BaseException) -> dict[str, str]:
    return {"package": package_of(point), "error": f"{type(error).__name__}: {error}"}


def describe(failure: dict[str, str]) -> str:
    return f"{failure['package']} did not load: {failure['error']}"


def clash(kind: str, name: str, packages: Iterable[str]) -> str:
    return f"{' and '.join(packages)} both provide the {kind} '{name}'; uninstall one of them."
