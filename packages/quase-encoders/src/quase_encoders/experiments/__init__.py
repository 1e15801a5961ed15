"""Registers the tables and figures of QuASE (He, Ning and Roth 2020). Each file is the paper's set-up."""

from pathlib import Path

from quase_encoders.experiments.lengths import ByLength
from quase_encoders.experiments.questions import HardQuestions
from quase_harness import hookimpl
from quase_harness.experiments.table import TableExperiment
from quase_harness.plugins import Experiment

_FOLDER = Path(__file__).parent


@hookimpl
def register_experiments() -> list[Experiment]:
    kinds = {"quase-figure-3": ByLength}
    tables = [
        kinds.get(file.stem, TableExperiment)(file, open_setup=_FOLDER / "open.toml")
        for file in _FOLDER.glob("quase-*.toml")
    ]
    return [*tables, HardQuestions()]
