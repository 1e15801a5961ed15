"""Declares corpora briefly."""

from quase_harness.corpus import DataFile

GITHUB = "https://raw.githubusercontent.com/"


def published(folder: str, address: str, **splits: tuple[str, str | None]) -> dict[str, DataFile]:
    """Each split is a file's path under `address`, and its hash."""
    return {
        split: DataFile(f"{folder}/{name.rpartition('/')[2]}", address + name, sha256)
        for split, (name, sha256) in splits.items()
    }
