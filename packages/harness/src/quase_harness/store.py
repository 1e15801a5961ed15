"""Content-addressed steps.

A step is a function and its arguments, some of which are other steps. Its name is a hash of the
function's code and of the arguments, where an upstream step counts by the *files that it wrote*.
So a change reaches exactly as far as it alters something: if a reader is rewritten and gives the
same table, nothing is trained again.
"""

import json
import shutil
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import BaseModel

from quase_harness import progress
from quase_harness.errors import RunError
from quase_harness.fingerprint import class_digest, code_digest, data_digest, file_digest
from quase_harness.plugins import Plugin

FORMAT = 1
"""The version of everything that is stored: steps, results, encoders and task models."""

_MANIFEST = "step.json"

Facts = dict[str, Any]


class Step:
    """A call of `function(folder, **arguments)`, which writes its files into `folder`.

    The function returns facts about its work, such as counts and speeds. They are kept for the
    result but are no part of any name, so downstream steps read only the files.
    """

    def __init__(self, function: Callable[..., Facts | None], label: str, /, **arguments: Any) -> None:
        self.function, self.label, self.arguments = function, label, arguments
        self.kind = function.__name__.replace("_", "-")


@dataclass(frozen=True)
class Artifact:
    """A finished step."""

    folder: Path
    digest: str
    facts: Facts


class Store:
    def __init__(self, home: Path) -> None:
        self._root = home / "steps"
        self._built: dict[Step, Artifact] = {}

    def build(self, step: Step) -> Artifact:
        """Run `step` and all that it needs, except what is already stored."""
        if step not in self._built:
            arguments = _map(
                step.arguments, lambda value: self.build(value) if isinstance(value, Step) else value
            )
            identity = {
                "format": FORMAT,
                "code": code_digest(step.function.__module__),
                "arguments": _map(arguments, _identify),
            }
            folder = self._root / step.kind / data_digest(identity)[:24]
            self._built[step] = _open(folder) or _make(step, arguments, identity, folder)
        return self._built[step]


def _map(value: Any, function: Callable[[Any], Any]) -> Any:
    if isinstance(value, Mapping):
        return {key: _map(each, function) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_map(each, function) for each in value]
    return function(value)


def _identify(value: Any) -> Any:
    match value:
        case Artifact():
            return value.digest
        case Path():
            return file_digest(value)
        case Plugin():
            return {"name": value.name, "version": value.version, "code": class_digest(type(value))}
        case BaseModel():
            return value.model_dump(mode="json")
    return value


def _open(folder: Path) -> Artifact | None:
    """The step in `folder`, unless it is missing or any of its files is damaged."""
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        for name, recorded in manifest["files"].items():
            path = folder / name
            if _stamp(path) != recorded["stamp"] and file_digest(path) != recorded["sha256"]:
                return None
    except (OSError, ValueError):
        return None
    digest = data_digest({name: recorded["sha256"] for name, recorded in manifest["files"].items()})
    return Artifact(folder, digest, manifest["facts"])


def _stamp(path: Path) -> list[int]:
    """Spares hashing a file that nothing has touched."""
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def _make(step: Step, arguments: dict[str, Any], identity: Facts, folder: Path) -> Artifact:
    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        progress.note(f"Waiting for another command to finish this step: {step.label}")
        lock.acquire()
    partial = folder.with_suffix(".partial")
    try:
        if artifact := _open(folder):  # the lock's last holder made it
            return artifact
        for stale in (partial, folder):
            shutil.rmtree(stale, ignore_errors=True)
        partial.mkdir()
        start = time.perf_counter()
        with progress.step(step.label):
            facts = step.function(partial, **arguments) or {}
        files = {
            path.relative_to(partial).as_posix(): {"sha256": file_digest(path), "stamp": _stamp(path)}
            for path in sorted(partial.rglob("*"))
            if path.is_file()
        }
        seconds = time.perf_counter() - start
        manifest = {**identity, "label": step.label, "files": files, "facts": facts, "seconds": seconds}
        write_json(partial / _MANIFEST, manifest)
        partial.rename(folder)  # the step appears whole or not at all
    finally:
        shutil.rmtree(partial, ignore_errors=True)
        lock.release()
    if not (artifact := _open(folder)):
        raise RunError(f"{folder} was changed by another program while it was being written.")
    return artifact


def write_json(path: Path, data: Any) -> None:
    path.write_text(json.dumps(data, allow_nan=False) + "\n", encoding="utf-8")


def copy_files(source: Path, target: Path, *, link: bool = False) -> None:
    """Copy what a step wrote. Hard links cost no disk, but suit only files that are never edited."""

    def place(old: str, new: str) -> None:
        try:
            Path(new).hardlink_to(old)
        except OSError:
            shutil.copy2(old, new)

    ignore = shutil.ignore_patterns(_MANIFEST)
    shutil.copytree(
        source, target, ignore=ignore, copy_function=place if link else shutil.copy2, dirs_exist_ok=True
    )
