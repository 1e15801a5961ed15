"""Where and when the running step keeps checkpoints. They outlive a failure, and go when it is done."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from quase_harness.errors import UsageError

_VARIABLE = "HARNESS_CHECKPOINT_SECONDS"
_SECONDS = 60
_SHARE_SPENT_SAVING = 0.01


@dataclass
class Checkpoints:
    folder: Path
    earlier_seconds: float = 0.0
    """Spent by the commands that this one goes on from."""
    _loops: int = 0
    _saved_at: float = field(default_factory=time.monotonic)
    _saving_took: float = 0.0

    def new_file(self) -> Path:
        """A step may run several training loops, one after another."""
        self._loops += 1
        return self.folder / f"loop-{self._loops}.safetensors"

    def due(self) -> bool:
        try:
            interval = float(
                os.environ.get(_VARIABLE) or max(_SECONDS, self._saving_took / _SHARE_SPENT_SAVING)
            )
        except ValueError:
            raise UsageError(f"{_VARIABLE} must be a number, not '{os.environ[_VARIABLE]}'.") from None
        return time.monotonic() - self._saved_at >= interval

    @contextmanager
    def saving(self, file: Path) -> Iterator[Path]:
        """Yields the path to write. The last checkpoint stays until the new one is whole."""
        start, partial = time.monotonic(), self.folder / "partial"
        self.folder.mkdir(exist_ok=True)
        try:
            yield partial
            partial.replace(file)
        finally:
            partial.unlink(missing_ok=True)
        self._saved_at = time.monotonic()
        self._saving_took = self._saved_at - start


current: ContextVar[Checkpoints | None] = ContextVar("checkpoints", default=None)


@contextmanager
def kept_in(folder: Path) -> Iterator[Checkpoints]:
    checkpoints = Checkpoints(folder)
    token = current.set(checkpoints)
    try:
        yield checkpoints
    finally:
        current.reset(token)
