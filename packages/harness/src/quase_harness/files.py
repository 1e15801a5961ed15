"""Finds a corpus's files and the user's own, and downloads those that are missing."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from quase_harness import hub, progress
from quase_harness.corpus import Corpus, DataFile
from quase_harness.errors import FileError, UsageError
from quase_harness.lines import write_whole
from quase_harness.plugins import Reader


def home() -> Path:
    folder = os.environ.get("HARNESS_HOME")
    return Path(folder).expanduser().absolute() if folder else platformdirs.user_cache_path("quase")


def files_in(path: Path, reader: Reader) -> list[Path]:
    """The file itself, or those of a folder that the reader takes."""
    if not path.is_dir():
        return [path] if path.is_file() else []
    return sorted(
        each
        for each in path.rglob("[!.]*")
        if re.search(reader.in_folders or "$^", each.name) and each.is_file()
    )


def users_file(given: Path, reader: Reader, split: str = "train") -> Path:
    """The file that an option names. A `datasets` id or folder becomes one."""
    path = given.expanduser()
    if files_in(path, reader):
        return path
    if hub.is_dataset(path):
        return hub.as_parquet(path, split, home() / "datasets")
    kind = "this folder has no file that can be read" if path.is_dir() else "this is not a regular file"
    raise FileError(path, None, kind if path.exists() else "there is no such file")


@dataclass(frozen=True)
class DataFolder:
    given: Path | None = None
    """`--data-dir`. It may be read-only, so downloads go under `HARNESS_HOME` unless it is `writable`."""
    writable: bool = False
    download: bool = True

    @property
    def path(self) -> Path:
        return Path(self.given or os.environ.get("HARNESS_DATA") or home() / "data").expanduser()

    @property
    def downloads(self) -> Path:
        return self.path if self.writable else home() / "data"

    def find(self, file: DataFile) -> Path | None:
        paths = (folder / file.path for folder in (self.path, self.downloads))
        return next((path for path in paths if path.exists()), None)

    def locate(self, file: DataFile, corpus: Corpus, option: str = "") -> Path:
        """`option` is the one with which a user can name another file instead."""
        if path := self.find(file):
            return path
        if not self.download and (file.make or file.url):
            raise UsageError(
                f"{file.path} is not here, and a dry run downloads nothing: see `harness data fetch`."
            )
        if file.make:
            with progress.step(f"Making {file.path}"):
                write_whole(
                    self.downloads / file.path, file.make(lambda part: self.locate(part, corpus, option))
                )
            return self.downloads / file.path
        try:
            if file.url:
                from quase_harness.downloads import download

                return download(file, self.downloads)
            cause = f"it has no address to download it from. {corpus.how_to_get}"
        except (OSError, ValueError) as error:
            cause = f"downloading {file.url} failed: {error}"
        instead = f"name another file with {option}, " if option else ""
        raise UsageError(
            f"{file.path} is not in the data folder {self.path}, and {cause}\n"
            f"Put it there, set the folder with --data-dir or HARNESS_DATA, {instead}or try --sample."
        )

    def with_companions(self, path: Path, reader: Reader, corpus: Corpus) -> list[Path]:
        """A file or a folder, then each companion: from beside it, one folder up, or the corpus's own."""
        paths = [path]
        wanted = {each: file for file in files_in(path, reader) for each in reader.companions(file, corpus)}
        for companion, file in wanted.items():
            parts = Path(companion.path).parts
            near = (
                folder.joinpath(*name)
                for folder in file.absolute().parents[:2]
                for name in (parts[1:], parts[-1:])
            )
            paths.append(
                next((each for each in near if each.exists()), None) or self.locate(companion, corpus)
            )
        return paths


def new_file(output: str | Path | None) -> Path | None:
    target = Path(output).expanduser() if output else None
    if target and target.exists():
        raise UsageError(f"{target} exists. Give --output a new file.")
    return target
