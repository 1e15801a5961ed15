"""Content-addressed steps.

A step is a function and its arguments, some of which are other steps. Its name is a hash of the
function's code and of the arguments, where an upstream step counts by the *files that it wrote*.
So a change reaches exactly as far as it alters something: if a reader is rewritten and gives the
same table, nothing is trained again.
"""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any
from uuid import uuid4

from filelock import FileLock
from pydantic import BaseModel

from quase_harness.errors import HarnessError
from quase_harness.fingerprint import class_digest, code_digest, data_digest, file_digest
from quase_harness.jobs import FORMAT, MANIFEST, Artifact, Facts, Job, open_step
from quase_harness.plugins import Plugin

_PLAIN = frozenset((str, int, float, bool, type(None)))


class Step:
    """A call of `function(folder, **arguments)`, which writes its files into `folder`.

    The function returns facts about its work, such as counts and speeds. They are kept for the
    result but are no part of any name, so downstream steps read only the files.
    """

    def __init__(self, function: Callable[..., Facts | None], label: str, /, **arguments: Any) -> None:
        self.function, self.label, self.arguments = function, label, arguments
        self.kind = function.__name__.replace("_", "-")

    @cached_property
    def upstream(self) -> list[Step]:
        return _steps_in(self.arguments.values(), [])


def with_upstream(goals: Iterable[Step]) -> list[Step]:
    """Each step once, after those that it needs."""
    order: dict[Step, None] = {}

    def visit(steps: Iterable[Step]) -> None:
        for step in steps:
            if step not in order:
                visit(step.upstream)
                order[step] = None

    visit(goals)
    return list(order)


class Store:
    def __init__(self, home: Path) -> None:
        self.root, self.commands = home / "steps", home / "commands"
        self.built: dict[Step, Artifact] = {}
        self._failures: dict[Path, HarnessError] = {}

    def build(self, step: Step) -> Artifact:
        """Run `step` and all that it needs, except what is already stored. What failed is not tried again."""
        if step not in self.built:
            job = self.job(step)
            if failure := self.failure(job):
                raise failure.detached()
            try:
                self.built[step] = open_step(job.folder) or job.run()
            except HarnessError as error:
                self.fail(job, error)
                raise
            os.utime(job.folder)  # when it was last used
        return self.built[step]

    def job(self, step: Step) -> Job:
        """Builds what `step` needs, since its name depends on that."""
        arguments = map_values(
            step.arguments, lambda value: self.build(value) if isinstance(value, Step) else value
        )
        identity = identify(step.function, arguments)
        folder = self.root / step.kind / data_digest(identity)[:24]
        return Job(step.function, step.label, arguments, identity, folder)

    def fail(self, job: Job, error: HarnessError) -> None:
        self._failures[job.folder] = error.detached()

    def failure(self, job: Job) -> HarnessError | None:
        return self._failures.get(job.folder)

    def find(self, step: Step) -> Artifact | None:
        """The step if it is stored, without running anything. Ask for upstream steps first."""
        named = step not in self.built and all(each in self.built for each in step.upstream)
        if named and (artifact := open_step(self.job(step).folder)):
            self.built[step] = artifact
        return self.built.get(step)

    @contextmanager
    def in_use(self) -> Iterator[Store]:
        """Keeps `harness cache prune` from removing what this command has found stored."""
        self.commands.mkdir(parents=True, exist_ok=True)
        path = self.commands / f"{uuid4().hex}.lock"
        try:
            with FileLock(path):
                yield self
        finally:
            path.unlink(missing_ok=True)


def identify(function: Callable[..., Any], arguments: Mapping[str, Any]) -> Facts:
    return {
        "format": FORMAT,
        "code": code_digest(function.__module__),
        "arguments": map_values(arguments, _identify),
    }


def map_values(value: Any, function: Callable[[Any], Any]) -> Any:
    """Plain values stay as they are. A large plan comes through here a million times."""
    if (kind := type(value)) in _PLAIN:
        return value
    if kind is dict:
        return {key: map_values(each, function) for key, each in value.items()}
    if kind is list or kind is tuple:
        return [map_values(each, function) for each in value]
    return function(value)


def _steps_in(values: Iterable[Any], found: list[Step]) -> list[Step]:
    for value in values:
        if (kind := type(value)) is Step:
            found.append(value)
        elif kind in (dict, list, tuple):
            _steps_in(value.values() if kind is dict else value, found)
    return found


def _identify(value: Any) -> Any:
    match value:
        case Artifact():
            return value.digest
        case Path():
            return file_digest(value)
        case Plugin():
            kind: type = type(value)
            return {"name": value.name, "version": value.version, "code": class_digest(kind)}
        case BaseModel():
            return value.model_dump(mode="json")
    return value


def copy_files(source: Path, target: Path, *, link: bool = False) -> None:
    """Copy what a step wrote. Hard links cost no disk, but suit only files that are never edited."""

    def place(old: str, new: str) -> None:
        try:
            Path(new).hardlink_to(old)
        except OSError:
            shutil.copy2(old, new)

    ignore = shutil.ignore_patterns(MANIFEST)
    shutil.copytree(
        source, target, ignore=ignore, copy_function=place if link else shutil.copy2, dirs_exist_ok=True
    )
