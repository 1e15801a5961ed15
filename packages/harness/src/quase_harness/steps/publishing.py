"""What users keep: models with their cards, and results."""

from pathlib import Path

from quase_harness.jobs import Artifact
from quase_harness.store import copy_files

RESULT = "result.json"


def model(folder: Path, weights: Artifact, card: str) -> None:
    copy_files(weights.folder, folder, link=True)
    (folder / "README.md").unlink(missing_ok=True)  # writing through a link would change the upstream step
    (folder / "README.md").write_text(card, encoding="utf-8")


def result(folder: Path, text: str) -> None:
    (folder / RESULT).write_text(text + "\n", encoding="utf-8")
