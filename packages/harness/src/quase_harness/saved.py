"""The `quase.json` that describes a stored encoder or task model."""

import json
from pathlib import Path
from typing import Any

from quase_harness.errors import FileError, UsageError
from quase_harness.jobs import FORMAT, write_json

_FILE = "quase.json"


def describe(folder: Path, **description: Any) -> None:
    write_json(folder / _FILE, {"format": FORMAT, **description})


def description(folder: Path) -> dict[str, Any]:
    path = folder / _FILE
    if not path.is_file():
        raise UsageError(f"{folder} is not a stored encoder or task model: it has no {_FILE}.")
    try:
        content: dict[str, Any] = json.loads(path.read_bytes())
    except ValueError as error:
        raise FileError(path, None, f"this is not valid JSON: {error}") from None
    if content.get("format") != FORMAT:
        raise UsageError(
            f"{folder} has format {content.get('format')}; this release reads {FORMAT}. Upgrade quase."
        )
    return content
