"""Where a corpus's files come from."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class DataFile:
    path: str
    """Relative to the data folder."""
    url: str | None = None
    sha256: str | None = None
    """Of what `url` serves."""
    member: str | None = None
    """If `url` is a zip or tar archive: the file or folder to take from it."""
    make: Callable[[Callable[[DataFile], Path]], Iterable[str]] | None = None
    """In place of `url`: gives the file's text in parts. Its argument finds or downloads other files."""


@dataclass(frozen=True)
class Corpus:
    files: Mapping[str, DataFile | Sequence[DataFile]] = field(default_factory=dict)
    """By split: `train`, `dev`, `test`. A missing dev or test split is cut from train."""
    companions: Sequence[DataFile] = ()
    """Files that a split needs. `read` gets their paths after the split's own."""
    others: Sequence[DataFile] = ()
    """Further releases and splits, which `data fetch --all` gets."""
    licence: str = ""
    citation: str = ""
    how_to_get: str = ""
    """Shown when a file without an address is missing."""
    note: str = ""
    """Shown with every result that uses the corpus's own training file."""

    def files_of(self, split: str) -> Sequence[DataFile]:
        files = self.files.get(split, ())
        return [files] if isinstance(files, DataFile) else files
