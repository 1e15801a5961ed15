"""Runs a matrix here or on Ray, or says what it would take."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from quase_harness import files
from quase_harness.jobs import Facts
from quase_harness.request import EncoderRequest
from quase_harness.store import Store


def launch(
    requests: Callable[[], Sequence[EncoderRequest]], *, dry_run: bool, ray: str | bool | None
) -> Facts:
    with _collecting_rarely(), Store(files.home()).in_use() as store:
        wanted = requests()
        from quase_harness.grid import cluster, estimates
        from quase_harness.grid.running import Matrix
        from quase_harness.plan.planner import Planner

        if dry_run:
            return estimates.dry_run(Matrix(wanted, Planner(store, download=False)), store)
        if not ray:
            return Matrix(wanted, Planner(store)).run()
        with cluster.connected(cluster.LOCAL if ray is True else ray):
            workers = cluster.Cluster(store)
            planner = Planner(store, choose_runtime=workers.choose_runtime)
            return Matrix(wanted, planner).run(workers.when_ready)


@contextmanager
def _collecting_rarely() -> Iterator[None]:
    """A plan is a great many objects that stay, which Python would scan again and again.

    What holds much memory does not wait for this: long steps collect their own garbage.
    """
    before = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*before)
