"""`harness cache`: what the store holds, and removing some of it."""

import json
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from quase_harness.errors import RunError, UsageError, unknown_name
from quase_harness.jobs import MANIFEST, Facts, own_bytes
from quase_harness.store import Store

_KINDS = {".partial": "leftover", ".resume": "checkpoint"}
_CHEAP = ("features", "leftover")
"""What is pruned unless the user chooses: nothing that was trained."""
_KEPT = ("model", "result")
"""These go only when they are named."""


def entries(store: Store, kinds: Sequence[str] = ()) -> list[Facts]:
    found = [_entry(folder) for folder in sorted(store.root.glob("*/*")) if folder.is_dir()]
    known = {*_KINDS.values(), *_CHEAP, *_KEPT, "encoder", "fit", *(each["kind"] for each in found)}
    for kind in kinds:
        if kind not in known:
            raise unknown_name("kind of step", kind, known)
    return [each for each in found if not kinds or each["kind"] in kinds]


def prune(
    store: Store,
    ids: Sequence[str],
    kinds: Sequence[str],
    older_than: float | None,
    *,
    everything: bool,
    dry_run: bool,
) -> Facts:
    chosen = entries(store, kinds if ids or kinds or everything else _CHEAP)
    if ids:
        chosen = list({each["id"]: each for each in (_named(id, chosen) for id in ids)}.values())
    elif not kinds:
        chosen = [each for each in chosen if each["kind"] not in _KEPT]
    if older_than is not None:
        before = time.time() - older_than * 86_400
        chosen = [each for each in chosen if Path(each["folder"]).stat().st_mtime < before]
    if not dry_run:
        _refuse_if_in_use(store)
        for each in chosen:
            each["bytes"] = own_bytes(Path(each["folder"]))  # anew, since its other links may have just gone
            shutil.rmtree(each["folder"])
    return {"removed": chosen, "bytes": sum(each["bytes"] for each in chosen), "dry_run": dry_run}


def _entry(folder: Path) -> Facts:
    try:
        label = json.loads((folder / MANIFEST).read_bytes())["label"]
    except OSError, ValueError:
        label = "An unfinished step"
    size = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):  # a running command may have moved it
            size += (
                path.is_file() and (status := path.stat()).st_size // status.st_nlink
            )  # shared by its links
    return {
        "id": f"{folder.parent.name}/{folder.name}",
        "kind": _KINDS.get(folder.suffix, folder.parent.name),
        "label": label,
        "bytes": size,
        "last_used": datetime.fromtimestamp(folder.stat().st_mtime).isoformat(" ", "minutes"),
        "folder": str(folder),
    }


def _named(id: str, found: Sequence[Facts]) -> Facts:
    """An entry's id, with or without its kind, or enough of it to tell."""
    kind, _, start = id.rpartition("/")
    matches = [each for each in found if each["id"].startswith(f"{kind or Path(each['id']).parent}/{start}")]
    if len(matches) != 1 or not start:
        raise UsageError(f"'{id}' does not name one entry of `harness cache list`: it fits {len(matches)}.")
    return matches[0]


def _refuse_if_in_use(store: Store) -> None:
    for path in store.commands.glob("*.lock"):
        try:
            FileLock(path).acquire(blocking=False).lock.release()
        except Timeout:
            raise RunError("Another command is using the store. Prune it when that has ended.") from None
        path.unlink(missing_ok=True)  # its command was killed
