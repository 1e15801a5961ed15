"""What the built-in sources share."""

from pathlib import Path

from qasrl_core.contexts import Read
from qasrl_core.layouts.general import Forms, general_forms
from quase_harness.plugins import QASource
from quase_harness.records import read_records

_SAMPLE = Path(__file__).parents[1] / "sample"


def sample_files(source: str, **names: str) -> dict[str, Path]:
    return {split: _SAMPLE / source / name for split, name in names.items()}


class RecordSource(QASource):
    """Reads its own layouts and the general ones, into which people convert every corpus."""

    mrqa_subset = ""

    def forms(self, *companions: Path) -> Forms:
        return {}

    def read(self, path: Path, /, *companions: Path) -> Read:
        return read_records(path, {**self.forms(*companions), **general_forms(self.mrqa_subset)})
