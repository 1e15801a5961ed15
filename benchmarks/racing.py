"""Contestants that take turns, since a machine's speed drifts.

A contestant is a function that sets up and returns a pass, and a pass returns its items and its seconds.
Each has its own process, and so its own allocator and peak memory.
"""

from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from multiprocessing import get_context
from statistics import median

from quase_harness import memory
from quase_harness.runtime import Runtime
from quase_harness.timing.arithmetic import Products, matmul_rate

HARNESS = "harness"
TURNS = 3

_passes = []


@dataclass
class Standing:
    rates: list = field(default_factory=list)
    """Items a second, by turn."""
    peak_bytes: int = 0
    share: float = 0
    """Of the device's rate of matrix products."""


def _enter(contestant):
    _passes.append(contestant())


def _warm_up():
    """Operations for each item."""
    with Products() as products:
        items, _ = _passes[0]()
    if Runtime.choose().kind == "cuda":
        _passes[0]()  # nothing was compiled while counting
    return products.flops / items


def _turn():
    with memory.peak() as most:
        items, seconds = _passes[0]()
    return items / seconds, most.get("gpu") or most["host"], matmul_rate(Runtime.choose())


def race(contestants, slow=()):
    """A `slow` contestant takes only the first turn, and then leaves its memory to the others."""
    standings, best = {name: Standing() for name in contestants}, 0
    with ExitStack() as stack:
        pools = {
            name: stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"))) for name in contestants
        }
        for entry in [pools[name].submit(_enter, each) for name, each in contestants.items()]:
            entry.result()
        flops = {}
        for turn in range(TURNS):
            for name in sorted(
                (each for each in pools if not (turn and each in slow)), key=lambda each: each not in slow
            ):
                if not turn:
                    flops[name] = pools[name].submit(_warm_up).result()
                rate, standings[name].peak_bytes, device = pools[name].submit(_turn).result()
                standings[name].rates.append(rate)
                best = max(best, device)
                if name in slow:
                    pools[name].shutdown()
    for name, each in standings.items():
        each.share = flops[name] * median(each.rates) / best
    return standings, best


def ratio(standings, peer):
    """The median over the turns."""
    return median(a / b for a, b in zip(standings[HARNESS].rates, standings[peer].rates, strict=False))
