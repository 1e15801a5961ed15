"""Files -> tables."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from quase_harness import tables
from quase_harness.data import length
from quase_harness.errors import UsageError
from quase_harness.fingerprint import data_digest
from quase_harness.jobs import Artifact, Facts
from quase_harness.leaks import key_of
from quase_harness.plugins import QASource, TargetTask
from quase_harness.tally import Tally

_HELD_OUT_SHARE = 0.1


def read(folder: Path, reader: QASource | TargetTask, paths: Sequence[Path]) -> Facts:
    tally = Tally(reader, paths)
    tables.write(folder, map(tables.to_row, tally))
    return tally.facts


def union(folder: Path, parts: Sequence[Artifact]) -> Facts:
    """All their rows, shuffled."""
    folders = [part.folder for part in parts]
    order = np.random.default_rng(0).permutation(len(tables.open_table(*folders))).tolist()
    return {"items": tables.write(folder, tables.rows(*folders, chosen=order))}


def marked(folder: Path, table: Artifact, split: str) -> Facts:
    """The rows that their file assigns to one split."""
    return {
        "items": tables.write(folder, (row for row in tables.rows(table.folder) if row["split"] == split))
    }


def cut(folder: Path, table: Artifact, held_out: Sequence[str], split: str) -> Facts:
    """One split of a training table from which each `held_out` split takes a tenth, by document.

    In a table that is all one document, each distinct text counts as one.
    """
    groups = [row["document"] for row in tables.rows(table.folder)]
    by_document = len(set(groups)) > len(held_out)
    if not by_document:
        groups = [data_digest(json.loads(row["texts"])) for row in tables.rows(table.folder)]
    sizes = Counter(groups)
    if len(sizes) <= len(held_out):
        names = " and ".join(held_out)
        raise UsageError(
            f"The training file has {len(sizes)} distinct text(s): too few to cut {names} data from."
        )

    splits = dict.fromkeys(sorted(sizes, key=data_digest), "train")  # shuffled, the same way everywhere
    for name in held_out:
        free = [group for group, taken in splits.items() if taken == "train"]
        room = max(_HELD_OUT_SHARE * len(groups), min(sizes[group] for group in free))
        for group in free:
            if sizes[group] <= room:
                splits[group], room = name, room - sizes[group]
    kept = [row for row, group in enumerate(groups) if splits[group] == split]
    return {"items": tables.write(folder, tables.rows(table.folder, chosen=kept)), "by_document": by_document}


def without(folder: Path, table: Artifact, held_out: Sequence[Artifact]) -> Facts:
    """The rows whose text, in letters and digits, is in none of the other tables."""
    taken = {key_of(*texts) for other in held_out for texts in tables.inputs(other.folder)}
    kept = [row for row, texts in enumerate(tables.inputs(table.folder)) if key_of(*texts) not in taken]
    if not kept:
        raise UsageError("Every training or dev item is also a test item. Give each split its own file.")
    return {"items": tables.write(folder, tables.rows(table.folder, chosen=kept))}


def texts(folder: Path, table: Artifact) -> Facts:
    """A table without its labels, so that what needs only the text outlives a change of label."""
    items = tables.write(folder, ({"texts": row["texts"]} for row in tables.rows(table.folder)))
    return {"items": items, "words": sum(map(length, tables.inputs(folder)))}
