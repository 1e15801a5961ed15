"""What a check is."""

from collections.abc import Callable

from quase_harness.errors import RunError

Check = tuple[str, Callable[[], object]]
"""What is claimed of a plugin, and a function that raises if it is not so."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise RunError(otherwise)
