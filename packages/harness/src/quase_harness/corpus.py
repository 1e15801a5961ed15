"""Where a corpus's files come from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class DataFile:
    path: str
    """Relative to the data folder."""
    url: str | None = None
    sha256: str | None = None


@dataclass(frozen=True)
class Corpus:
    files: Mapping[str, DataFile] = field(default_factory=dict)
    """By split: `train`, `dev`, `test`. A missing dev or test split is cut from train."""
    companions: Sequence[DataFile] = ()
    """Files that every split needs. `read` gets their paths after the split's own."""
    licence: str = ""
    citation: str = ""
    how_to_get: str = ""
    """Shown when a file without an address is missing."""
