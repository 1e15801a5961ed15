"""The world in the publishers' formats, so that `--sample` goes through the real readers."""

from pathlib import Path

from sample_world.source_formats import source_files
from sample_world.task_formats import task_files

_PACKAGES = Path(__file__).parents[2] / "packages"


def sample_files() -> dict[Path, str]:
    folders = {
        "qasrl-core/src/qasrl_core/sample": source_files(),
        "task-plugins/src/quase_tasks": task_files(),
    }
    return {
        _PACKAGES / folder / name: "".join(f"{line}\n" for line in lines)
        for folder, files in folders.items()
        for name, lines in files.items()
    }
