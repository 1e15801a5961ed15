"""A step's folder: written under a lock, whole or not at all, and checked when it is opened."""

import gc
import json
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from quase_harness import memory, progress, resuming
from quase_harness.errors import RunError
from quase_harness.failures import explained
from quase_harness.fingerprint import data_digest, file_digest

FORMAT = 1
"""The version of everything that is stored: steps, results, encoders and task models."""

MANIFEST = "step.json"

_LONG_SECONDS = 3

Facts = dict[str, Any]


@dataclass(frozen=True)
class Artifact:
    """A finished step."""

    folder: Path
    digest: str
    facts: Facts
    seconds: float
    bytes: int
    """Without files that it shares with upstream steps."""
    versions: dict[str, str]
    peak_memory: dict[str, int]

    @property
    def id(self) -> str:
        return f"{self.folder.parent.name}/{self.folder.name}"


@dataclass(frozen=True)
class Job:
    """A step whose upstream steps are done. It can be sent to another machine that sees the store."""

    function: Callable[..., Facts | None]
    label: str
    arguments: dict[str, Any]
    identity: Facts
    folder: Path

    def run(self) -> Artifact:
        with explained(self.label, self.folder.parent.name):
            self.folder.parent.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.folder.with_suffix(".lock"))
            try:
                held = lock.acquire(blocking=False)
            except Timeout:
                progress.note(f"Waiting for another command to finish this step: {self.label}")
                held = lock.acquire()
            with held:
                if not open_step(self.folder):  # which the lock's last holder may have made
                    self._write()
        if not (artifact := open_step(self.folder)):
            raise RunError(f"{self.folder} was changed by another program while it was being written.")
        if artifact.seconds > _LONG_SECONDS:
            gc.collect()  # a model that refers to itself would hold its memory through the next steps
            memory.release_freed()
        return artifact

    def _write(self) -> None:
        partial, checkpoints = (self.folder.with_suffix(suffix) for suffix in (".partial", ".resume"))
        for stale in (partial, self.folder):
            shutil.rmtree(stale, ignore_errors=True)
        try:
            partial.mkdir()
            start = time.perf_counter()
            with progress.step(self.label), resuming.kept_in(checkpoints) as kept, memory.peak() as most:
                facts = self.function(partial, **self.arguments) or {}
            paths = sorted(path for path in partial.rglob("*") if path.is_file())
            files = {
                path.relative_to(partial).as_posix(): {"sha256": file_digest(path), "stamp": _stamp(path)}
                for path in paths
            }
            made = {
                "label": self.label,
                "files": files,
                "facts": facts,
                "seconds": time.perf_counter() - start + kept.earlier_seconds,
                "bytes": own_bytes(partial),
                "peak_memory": most,
                "versions": _versions(),
            }
            write_json(partial / MANIFEST, {**self.identity, **made})
            partial.rename(self.folder)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
        shutil.rmtree(checkpoints, ignore_errors=True)


def open_step(folder: Path) -> Artifact | None:
    """The step in `folder`, unless it is missing or any of its files is damaged."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        for name, recorded in manifest["files"].items():
            path = folder / name
            if _stamp(path) != recorded["stamp"] and file_digest(path) != recorded["sha256"]:
                return None
    except OSError, ValueError:
        return None
    digest = data_digest({name: recorded["sha256"] for name, recorded in manifest["files"].items()})
    measured = {key: manifest[key] for key in ("facts", "seconds", "bytes", "versions")}
    return Artifact(folder, digest, **measured, peak_memory=manifest.get("peak_memory", {}))


def own_bytes(folder: Path) -> int:
    """What removing a folder frees: a file that is linked from elsewhere stays."""
    found = (path.stat() for path in folder.rglob("*") if path.is_file())
    return sum(status.st_size for status in found if status.st_nlink == 1)


def write_json(path: Path, data: Any) -> None:
    path.write_text(json.dumps(data, allow_nan=False) + "\n", encoding="utf-8")


def _stamp(path: Path) -> list[int]:
    """Spares hashing a file that nothing has touched."""
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


@cache
def _versions() -> dict[str, str]:
    found = {}
    for package in ("quase-harness", "torch", "transformers"):
        with suppress(PackageNotFoundError):
            found[package] = version(package)
    return found
