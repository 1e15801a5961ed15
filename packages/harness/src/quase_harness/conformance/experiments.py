"""What is asked of an experiment. Nothing is trained, and no corpus is read."""

from collections.abc import Iterator
from functools import partial

from quase_harness.conformance.checks import Check, require
from quase_harness.experiments.setups import Changes, request_of
from quase_harness.plugins import Experiment
from quase_harness.registry import installed
from quase_harness.request import RunRequest


def checks(experiment: Experiment) -> Iterator[Check]:
    for paper, corpora in ((False, "open"), (True, "paper's")):
        yield f"has valid options on the {corpora} corpora", partial(_valid, experiment, paper=paper)
    yield "gives no verdict on cells that did not run", partial(_silent, experiment)


def _valid(experiment: Experiment, *, paper: bool) -> None:
    for cell in filter(None, Changes(paper, None, {}).applied(experiment, experiment.cells(paper=paper))):
        if isinstance(request := request_of(cell), RunRequest):
            installed().tasks[request.task].choose_corpus(request.corpus)


def _silent(experiment: Experiment) -> None:
    """One with no cells does its own measuring as it judges."""
    if cells := experiment.cells(paper=False):
        outcome = experiment.judge([{"status": "not run"} for _ in cells], {}, paper=False)
        for claim in outcome.claims:
            require(claim.verdict == "not tested", f"'{claim.text}' is judged: {claim.verdict}")
