"""A Hugging Face `datasets` id or folder in the place of a file."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from quase_harness import progress
from quase_harness.errors import UsageError, unknown_name
from quase_harness.fingerprint import data_digest
from quase_harness.lines import suffix_of

_ID = re.compile(r"\w[\w-]*/[\w.-]+")
_FILE_SUFFIX = re.compile(r"\.[a-z_]{2,}\d?")  # `.v2` and `.0` may end an id
_SPLITS = {"train": ("train",), "dev": ("validation", "dev", "valid", "val"), "test": ("test",)}
_SAVED = ("dataset_dict.json", "state.json")
_TABLES = (".parquet", ".arrow", ".jsonl", ".json", ".csv", ".tsv")


def is_dataset(given: Path) -> bool:
    """`NAME[:CONFIG][:SPLIT]`, where the name is a folder of tables or has the form `owner/name`.

    What looks like a mistyped file is not, so that its name is never sent to the Hub.
    """
    name = _parts(given)[0]
    if Path(name).is_dir():
        return any(suffix_of(path) in _TABLES for path in Path(name).rglob("*"))
    return bool(
        _ID.fullmatch(name)
        and not Path(name).parent.exists()
        and not _FILE_SUFFIX.fullmatch(Path(name).suffix)
    )


def _parts(given: Path) -> list[str]:
    return [str(given)] if given.exists() else re.split(r":(?![/\\])", given.as_posix(), maxsplit=2)


def as_parquet(given: Path, split: str, folder: Path) -> Path:
    """`split` is taken unless `given` names another. Steps then follow the file's contents."""
    name, *rest = _parts(given)
    config = rest.pop(0) if len(rest) == 2 else None
    path = folder / f"{Path(name).name}-{data_digest([str(given.absolute()), split])[:8]}.parquet"
    folder.mkdir(parents=True, exist_ok=True)
    with progress.step(f"Loading the data set {given}"), TemporaryDirectory(dir=folder) as scratch:
        dataset = _load(name, config)
        if isinstance(dataset, dict):
            wanted = rest or (_SPLITS[split] if len(dataset) > 1 or split != "train" else list(dataset))
            if not (found := [each for each in wanted if each in dataset]):
                raise UsageError(f"{unknown_name('split', wanted[0], dataset)} Name one as {name}:SPLIT.")
            dataset = dataset[found[0]]
        dataset.to_parquet(Path(scratch, path.name))
        return Path(scratch, path.name).replace(path)


def _load(name: str, config: str | None) -> Any:
    import datasets

    try:
        if any(Path(name, marker).is_file() for marker in _SAVED):
            return datasets.load_from_disk(name)
        return datasets.load_dataset(name, config)
    except Exception as error:
        raise UsageError(
            f"{name} is not a file, and it could not be loaded as a data set, NAME[:CONFIG:SPLIT]: {error}"
        ) from error
