"""What the cells of one command have in common is planned once."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from quase_harness.checkpoint import Checkpoint
from quase_harness.errors import HarnessError
from quase_harness.files import DataFolder
from quase_harness.jobs import Facts
from quase_harness.plugins import Plugin
from quase_harness.runtime import Runtime
from quase_harness.store import Step, Store


@dataclass
class Planner:
    store: Store
    download: bool = True
    choose_runtime: Callable[[str, str], Runtime] = Runtime.choose
    """On a cluster, a worker chooses."""
    _made: dict[Hashable, Any] = field(default_factory=dict)

    def once[T](self, key: Hashable, make: Callable[[], T]) -> T:
        """A failure is remembered too, so that a download is not tried again for every cell."""
        if key not in self._made:
            try:
                self._made[key] = make()
            except HarnessError as error:
                self._made[key] = error.detached()
                raise
        if isinstance(made := self._made[key], HarnessError):
            raise made.detached()
        return made  # type: ignore[no-any-return]

    def step(self, function: Callable[..., Facts | None], label: str, /, **arguments: Any) -> Step:
        """The same object for the same work, so that it is listed and estimated once."""
        key = (function, *map(self._key, arguments.values()))
        return self.once(key, lambda: Step(function, label, **arguments))

    def _key(self, value: Any) -> Any:
        if isinstance(value, Step):
            return self.store.built[value].digest if value in self.store.built else value
        if isinstance(value, Plugin):
            return id(value)
        if isinstance(value, list):
            return tuple(map(self._key, value))
        return value.model_dump_json() if isinstance(value, BaseModel) else value

    def runtime(self, device: str, precision: str) -> Runtime:
        return self.once((Runtime, device, precision), lambda: self.choose_runtime(device, precision))

    def backbone(self, name: str) -> Checkpoint:
        return self.once((Checkpoint, name), lambda: Checkpoint.resolve(name))

    def data_folder(self, given: Path | None) -> DataFolder:
        return DataFolder(given, download=self.download)
