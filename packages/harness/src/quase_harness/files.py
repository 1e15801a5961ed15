"""Finds a corpus's files, and downloads those that are missing."""

import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from quase_harness import progress
from quase_harness.corpus import Corpus, DataFile
from quase_harness.errors import FileError, UsageError


def home() -> Path:
    folder = os.environ.get("HARNESS_HOME")
    return Path(folder).expanduser().absolute() if folder else platformdirs.user_cache_path("quase")


def existing(path: Path) -> Path:
    path = path.expanduser()
    if not path.is_file():
        kind = "this is a folder, not a file" if path.is_dir() else "this is not a regular file"
        raise FileError(path, None, kind if path.exists() else "there is no such file")
    return path


@dataclass(frozen=True)
class DataFolder:
    given: Path | None = None
    """`--data-dir`. It may be read-only, so downloads go under `HARNESS_HOME`."""

    def locate(self, file: DataFile, corpus: Corpus, option: str = "") -> Path:
        """`option` is the one with which a user can name another file instead."""
        downloads = home() / "data"
        folder = Path(self.given or os.environ.get("HARNESS_DATA") or downloads).expanduser()
        for path in (folder / file.path, downloads / file.path):
            if path.is_file():
                return path
        try:
            if file.url:
                return _download(file.url, file.sha256, downloads / file.path)
            cause = f"it has no address to download it from. {corpus.how_to_get}"
        except (OSError, ValueError) as error:
            cause = f"downloading {file.url} failed: {error}"
        instead = f"name another file with {option}, " if option else ""
        raise UsageError(
            f"{file.path} is not in the data folder {folder}, and {cause}\n"
            f"Put it there, set the folder with --data-dir or HARNESS_DATA, {instead}or try --sample."
        )

    def with_companions(self, path: Path, corpus: Corpus) -> list[Path]:
        """A file, then each companion: from beside it, from one folder up, or the corpus's own."""
        paths = [existing(path)]
        for companion in corpus.companions:
            near = (folder / Path(companion.path).name for folder in paths[0].absolute().parents[:2])
            paths.append(
                next((each for each in near if each.is_file()), None) or self.locate(companion, corpus)
            )
        return paths


def _download(url: str, sha256: str | None, path: Path) -> Path:
    import pooch

    progress.note(f"Downloading {url}")
    pooch.get_logger().setLevel("WARNING")
    return Path(pooch.retrieve(url, sha256, path.name, path.parent))
