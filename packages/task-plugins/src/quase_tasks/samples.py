"""The files that `--sample` reads."""

from pathlib import Path


def sample_files(task: str, suffix: str) -> dict[str, Path]:
    folder = Path(__file__).parent / task / "sample"
    return {split: folder / f"{split}.{suffix}" for split in ("train", "dev", "test")}
