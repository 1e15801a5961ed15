"""Does this QA data help my task, through which encoder, by how much, and is the gain real?

Names are imported on first use, so that `--help` and listing plugins stay quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from quase_harness.api import (
        bench,
        check,
        fetch_data,
        inspect,
        list_cache,
        list_data,
        list_plugins,
        load,
        load_metric,
        matrix,
        predict,
        pretrain,
        prune_cache,
        rank,
        report,
        reproduce,
        run,
        score,
    )
    from quase_harness.data import Context, Example, Question
    from quase_harness.errors import HarnessError, RunError, UsageError
    from quase_harness.hooks import hookimpl

__all__ = [
    "Context",
    "Example",
    "HarnessError",
    "Question",
    "RunError",
    "UsageError",
    "bench",
    "check",
    "fetch_data",
    "hookimpl",
    "inspect",
    "list_cache",
    "list_data",
    "list_plugins",
    "load",
    "load_metric",
    "matrix",
    "predict",
    "pretrain",
    "prune_cache",
    "rank",
    "report",
    "reproduce",
    "run",
    "score",
]


def __getattr__(name: str) -> Any:
    if name in __all__:
        for module in ("errors", "data", "hooks", "api"):
            if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
