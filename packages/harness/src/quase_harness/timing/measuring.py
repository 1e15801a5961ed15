"""Repeats a pass over some data, and reports its usual speed."""

import gc
import time
from collections.abc import Callable
from statistics import median

import torch

from quase_harness import memory, progress
from quase_harness.failures import explained
from quase_harness.jobs import Facts
from quase_harness.runtime import Runtime
from quase_harness.timing.arithmetic import Products, matmul_rate

Pass = Callable[[], tuple[int, float]]
"""Gives the items that it got through, and the seconds that it spent on them."""

_FEWEST_PASSES = 2


def timed(items: int, work: Callable[[], object]) -> Pass:
    def one() -> tuple[int, float]:
        start = time.perf_counter()
        work()
        if torch.cuda.is_initialized():
            torch.cuda.synchronize()
        return items, time.perf_counter() - start

    return one


class Stopwatch:
    def __init__(self, runtime: Runtime, seconds: float) -> None:
        self._runtime, self._seconds = runtime, seconds
        self.matmul_rate = 0.0
        """The best seen so far, since other work on the machine can only lower it."""

    def measure(self, name: str, work: str, unit: str, one: Pass, *, training: bool = False) -> Facts:
        """The first pass builds kernels and counts the arithmetic, so it is not timed."""
        label = f"Timing {name}: {work}"
        gc.collect()
        memory.release_freed()
        with explained(label), progress.step(label), memory.peak() as most:
            with Products() as products:  # type: ignore[no-untyped-call]
                items, _ = one()
            end, times = time.monotonic() + self._seconds, list[float]()
            while len(times) < _FEWEST_PASSES or time.monotonic() < end:
                times.append(one()[1])
                self.matmul_rate = max(self.matmul_rate, matmul_rate(self._runtime))
        seconds = median(times)
        return {
            "name": name,
            "work": work,
            "unit": unit,
            "items": items,
            "passes": len(times),
            "per_second": items / seconds,
            "share_of_matmul": 100 * products.flops / seconds / self.matmul_rate if training else None,
            "peak_memory": most,
        }
