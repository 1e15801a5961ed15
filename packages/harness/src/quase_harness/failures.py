"""Turns whatever went wrong in a step into a message with its cause and what to change."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from quase_harness.errors import HarnessError, RunError

_BATCH_SETTINGS = {
    "encoder": "pretrain.batch_pairs",
    "score-answers": "pretrain.batch_pairs",
    "fit": "task.batch_words",
}


def memory_remedy(kind: str) -> str:
    """For a kind of step."""
    setting = _BATCH_SETTINGS.get(kind)
    return f"{f'Lower {setting} with --set, or choose' if setting else 'Choose'} a smaller --backbone."


@contextmanager
def explained(label: str, kind: str = "") -> Iterator[None]:
    try:
        yield
    except HarnessError:
        raise
    except (Exception, SystemExit) as error:
        if _is_out_of_memory(error):
            raise RunError(f"{label} ran out of memory. {memory_remedy(kind)}") from error
        # By its words, since safetensors and pyarrow wrap the system's error in their own.
        if any(words in str(error) for words in ("No space left on device", "quota exceeded")):
            raise RunError(
                f"{label} found the disk full. Free some space (see `harness cache list`) or lower "
                "features.disk_cap_gb with --set; the same command then goes on from its last checkpoint."
            ) from error
        failure = RunError(f"{label} failed: {type(error).__name__}: {error}")
        if not isinstance(error, OSError):
            failure.trace = "".join(traceback.format_exception(error))
        raise failure from error


def _is_out_of_memory(error: BaseException) -> bool:
    on_gpu = "torch" in sys.modules and isinstance(error, sys.modules["torch"].OutOfMemoryError)
    # Torch's CPU allocator raises a plain RuntimeError.
    return on_gpu or isinstance(error, MemoryError) or "can't allocate memory" in str(error)
