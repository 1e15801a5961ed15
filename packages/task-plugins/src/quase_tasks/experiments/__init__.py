"""Registers the experiments on QA-SRL: the tables of He et al. 2015, and QuASE's Table 9."""

from quase_harness import hookimpl
from quase_harness.plugins import Experiment
from quase_tasks.experiments.baselines import AnswerIdentification, QuestionGeneration
from quase_tasks.experiments.corpus import Counts
from quase_tasks.experiments.propbank import Agreement, SRLFromQA, WhWords


@hookimpl
def register_experiments() -> list[Experiment]:
    return [Counts(), Agreement(), WhWords(), QuestionGeneration(), AnswerIdentification(), SRLFromQA()]
