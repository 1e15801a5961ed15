"""Downloads a file, checks its hash and unpacks it. It appears whole or not at all."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import pooch
from filelock import FileLock

from quase_harness import progress
from quase_harness.corpus import DataFile

_TIMEOUT = 60


def download(file: DataFile, folder: Path) -> Path:
    """Raises `OSError` or `ValueError` if that fails. An archive is kept for its other members."""
    assert file.url
    target = folder / file.path
    target.parent.mkdir(parents=True, exist_ok=True)
    if not file.member:
        return _retrieve(file.url, file.sha256, target)
    archive = folder / "archives" / pooch.utils.unique_file_name(file.url)
    archive.parent.mkdir(exist_ok=True)
    with FileLock(f"{archive}.lock"), TemporaryDirectory(dir=archive.parent) as scratch:
        if not target.exists():
            unpack = pooch.Unzip if archive.suffix == ".zip" else pooch.Untar
            _retrieve(file.url, file.sha256, archive)
            progress.note(f"Unpacking {file.member}")
            unpack([file.member], str(Path(scratch).absolute()))(str(archive), "download", None)
            Path(scratch, file.member).replace(target)
    return target


def _retrieve(url: str, sha256: str | None, path: Path) -> Path:
    if path.exists():
        return path
    pooch.get_logger().setLevel("WARNING")
    with progress.step(f"Downloading {url}"), _Bar() as bar:
        downloader = pooch.HTTPDownloader(progressbar=bar, chunk_size=2**16, timeout=_TIMEOUT)
        return Path(pooch.retrieve(url, sha256, path.name, path.parent, downloader=downloader))


class _Bar(ExitStack):
    """Our progress bar behind the few members of tqdm's that pooch uses."""

    total = 0
    _advance: Callable[[float], None] | None = None

    def update(self, size: int) -> None:
        if self.total:
            self._advance = self._advance or self.enter_context(progress.bar(self.total))
            self._advance(size)

    def reset(self) -> None:
        self.total = 0
