"""Runs the steps of cells on Ray. Only jobs travel: all files go through the store's shared folder."""

import logging
import os
import socket
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from graphlib import TopologicalSorter
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

import torch

from quase_harness.errors import HarnessError, RunError, UsageError
from quase_harness.failures import memory_remedy
from quase_harness.grid.running import AnyCell
from quase_harness.jobs import Job, open_step
from quase_harness.runtime import Runtime
from quase_harness.store import Step, Store, identify, with_upstream

LOCAL = "local"

_MOST_THREADS = 4  # beyond this, steps side by side use the cores better
_RETRIES = 3
_SECONDS_TO_CONNECT = 10
_PRIVATE = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # which, on any system, keeps Ray to loopback
    "RAY_USAGE_STATS_ENABLED": "0",
}


@contextmanager
def private_ray() -> Iterator[None]:
    """A Ray that is started inside this listens on loopback alone and contacts nobody.

    Even with no dashboard and no usage reports, Ray would start the dashboard's process, which
    asks the cloud providers' metadata addresses where it runs. Ray has no setting against that.
    """
    with (
        patch.dict(os.environ, _PRIVATE),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        patch("ray._private.node.Node.start_api_server"),
    ):
        yield


@contextmanager
def connected(address: str) -> Iterator[None]:
    if not find_spec("ray"):
        raise UsageError("--ray needs Ray: in a clone of quase, run pip install '.[ray]'")
    import ray

    if ray.is_initialized():  # by the program that calls us
        yield
        return
    os.environ.setdefault("RAY_COLOR_PREFIX", "0")  # Ray would colour the workers' lines even in a file
    try:
        if address == LOCAL:
            with private_ray():
                ray.init(LOCAL, include_dashboard=False, logging_level=logging.WARNING)
        else:
            where = urlsplit(address if "://" in address else f"//{address}")
            if where.port:  # Ray itself would try for many minutes
                socket.create_connection((where.hostname, where.port), _SECONDS_TO_CONNECT).close()
            ray.init(address, logging_level=logging.WARNING)
    except (OSError, ValueError, RuntimeError) as error:
        raise UsageError(f"Ray cannot be reached at '{address}': {error}") from error
    try:
        yield
    finally:
        ray.shutdown()


class Cluster:
    def __init__(self, store: Store) -> None:
        import ray

        self._store = store
        # Only calls of one wrapper start in the order given. Else a long pre-training may start last of all.
        self._work = ray.remote(max_retries=_RETRIES)(_work)
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU")]
        self._has_gpus = any(node.get("GPU") for node in nodes)
        self._threads = (
            int(min(torch.get_num_threads(), _MOST_THREADS, *(node["CPU"] for node in nodes))) or 1
        )

    def choose_runtime(self, device: str, precision: str) -> Runtime:
        """On a worker, since the machine that plans may have no GPU."""
        import ray

        on_gpu = self._has_gpus and device != "cpu"
        try:
            chosen: Runtime = ray.get(
                ray.remote(num_gpus=int(on_gpu))(_choose_runtime).remote(device, precision)
            )
        except ray.exceptions.RayTaskError as error:
            raise error.cause from None
        return chosen

    def when_ready(self, cells: list[AnyCell]) -> Iterator[AnyCell]:
        """Each step starts once those that it needs are over. Gives each cell when all of its own are."""
        import ray

        steps = with_upstream(goal for cell in cells for goal in cell.goals)
        needs: dict[Step | AnyCell, list[Step]] = {step: step.upstream for step in steps}
        graph = TopologicalSorter(needs | {cell: cell.goals for cell in cells})
        graph.prepare()
        running: dict[Any, Job] = {}
        waiting: defaultdict[Path, list[Step]] = defaultdict(list)  # steps may turn out to have one name
        while graph.is_active():
            for node in (ready := graph.get_ready()):
                if not isinstance(node, Step):
                    yield node
                elif job := self._to_do(node):
                    if not waiting[job.folder]:
                        running[self._submit(job)] = job
                    waiting[job.folder].append(node)
                    continue
                graph.done(node)
            if not ready:
                (finished,), _ = ray.wait(list(running))
                job = running.pop(finished)
                if error := _outcome(finished, job):
                    self._store.fail(job, error)
                graph.done(*waiting.pop(job.folder))

    def _to_do(self, step: Step) -> Job | None:
        """None if the step is stored, has failed, or needs one that has."""
        try:
            job = self._store.job(step)
        except HarnessError:
            return None
        return None if open_step(job.folder) or self._store.failure(job) else job

    def _submit(self, job: Job) -> Any:
        runtime = job.arguments.get("runtime")
        threads, gpus = (self._threads, int(runtime.kind == "cuda")) if runtime else (1, 0)
        return self._work.options(num_cpus=threads, num_gpus=gpus).remote(job, threads)


def _choose_runtime(device: str, precision: str) -> Runtime:
    return Runtime.choose(device, precision)


def _work(job: Job, threads: int) -> HarnessError | None:
    """On a worker. An error is returned, since Ray should try again only when a worker dies."""
    torch.set_num_threads(threads)
    try:
        if not job.folder.parents[1].is_dir():
            raise RunError(
                f"A worker cannot see {job.folder.parents[1]}: put HARNESS_HOME on a shared folder."
            )
        if identify(job.function, job.arguments) != job.identity:
            raise RunError(f"{job.label}: a worker has another version of quase or of a plugin installed.")
        job.run()
    except HarnessError as error:
        return error.detached()
    return None


def _outcome(finished: Any, job: Job) -> HarnessError | None:
    import ray

    try:
        error: HarnessError | None = ray.get(finished)
    except ray.exceptions.RayTaskError as failure:
        return RunError(f"{job.label} could not start on its worker: {failure.cause}")
    except ray.exceptions.RayError as failure:
        lost = f"{job.label} lost its worker {_RETRIES + 1} times ({type(failure).__name__})."
        return RunError(f"{lost} Memory may have run out. {memory_remedy(job.folder.parent.name)}")
    return error
