"""The process's memory: reusing what tensors free, and measuring the peak."""

import ctypes
import platform
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # malloc.h
_SECONDS_BETWEEN_READINGS = 0.05


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def keep_freed() -> None:
    """Glibc hands each large tensor back to the system, so that the next faults in every page anew."""
    if library := _glibc():
        library.mallopt(_M_MMAP_MAX, 0)
        library.mallopt(_M_TRIM_THRESHOLD, -1)


def release_freed() -> None:
    if library := _glibc():
        library.malloc_trim(0)


@contextmanager
def peak() -> Iterator[dict[str, int]]:
    """Afterwards it has the most bytes that the process held on the `host`, and on any `gpu`."""
    import psutil

    process, done, most = psutil.Process(), threading.Event(), {"host": 0}

    def read() -> None:
        most["host"] = max(most["host"], process.memory_info().rss)

    def watch() -> None:
        while not done.wait(_SECONDS_BETWEEN_READINGS):
            read()

    def gpus() -> range:
        torch = sys.modules.get("torch")  # a step that only reads a file must not import it
        return range(torch.cuda.device_count() if torch and torch.cuda.is_initialized() else 0)

    for gpu in gpus():
        sys.modules["torch"].cuda.reset_peak_memory_stats(gpu)
    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield most
    finally:
        done.set()
        watcher.join()
    read()
    if gpus():
        most["gpu"] = max(map(sys.modules["torch"].cuda.max_memory_allocated, gpus()))
