"""The hooks that a plugin module implements.

A package names such a module under the entry-point group `quase_harness`, and marks its
functions with `hookimpl`. Each hook is called once, when plugins are first looked up.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import pluggy

if TYPE_CHECKING:
    from quase_harness.plugins import Encoder, Experiment, QASource, TargetTask

GROUP = "quase_harness"
hookimpl = pluggy.HookimplMarker(GROUP)
_hookspec = pluggy.HookspecMarker(GROUP)


@_hookspec
def register_sources() -> Iterable[QASource]:
    """Return the sources that `--source` can name."""
    return ()


@_hookspec
def register_encoders() -> Iterable[Encoder[Any]]:
    """Return the encoders that `--encoder` can name."""
    return ()


@_hookspec
def register_tasks() -> Iterable[TargetTask]:
    """Return the tasks that `--task` can name."""
    return ()


@_hookspec
def register_experiments() -> Iterable[Experiment]:
    """Return the experiments that `harness reproduce` can name."""
    return ()
