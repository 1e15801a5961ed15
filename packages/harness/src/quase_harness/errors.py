"""The failures that users see as a message instead of a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class HarnessError(Exception):
    """A failure whose message says what went wrong and what to do."""

    exit_status = 1
    trace = ""
    """Where the cause is a fault in some code, such as a plugin's."""

    def detached(self) -> HarnessError:
        """A copy that can be kept or sent: the original's frames hold on to the failed step's tensors."""
        copy = (UsageError if isinstance(self, UsageError) else RunError)(str(self))
        copy.trace = self.trace
        return copy


class RunError(HarnessError):
    """The request was sound, but the run could not finish."""


class UsageError(HarnessError):
    """A name, a setting or an input is wrong."""

    exit_status = 2


class FileError(UsageError):
    """A file cannot be read as its format requires."""

    def __init__(self, path: Path, place: int | str | None, cause: str) -> None:
        """`place` is a line's number, or words such as `row 3`."""
        super().__init__(f"{path}, {describe_place(place)}: {cause}" if place else f"{path}: {cause}")


def describe_place(place: int | str) -> str:
    return f"line {place}" if isinstance(place, int) else place


def did_you_mean(name: str, choices: Iterable[str]) -> str:
    near = get_close_matches(name.lower(), list(choices), n=1)
    return f" Did you mean '{near[0]}'?" if near and near[0] != name else ""


def unknown_name(kind: str, name: str, choices: Iterable[str]) -> UsageError:
    choices = sorted(choices)
    listed = ", ".join(choices) or "none"
    return UsageError(f"There is no {kind} '{name}'.{did_you_mean(name, choices)} Choices: {listed}.")
