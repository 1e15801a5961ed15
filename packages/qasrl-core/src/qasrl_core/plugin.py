"""Registers the QA sources."""

from qasrl_core.sources.custom import Custom
from qasrl_core.sources.large_qasrl import LargeQASRL
from qasrl_core.sources.newsqa import NewsQA
from qasrl_core.sources.qa_re import QARE
from qasrl_core.sources.qamr import QAMR
from qasrl_core.sources.qanom import QANom
from qasrl_core.sources.qasrl_2015 import QASRL2015
from qasrl_core.sources.qasrl_gs import GoldStandard
from qasrl_core.sources.squad import SQuAD
from qasrl_core.sources.triviaqa import TriviaQA
from quase_harness import hookimpl
from quase_harness.plugins import QASource


@hookimpl
def register_sources() -> list[QASource]:
    paper = [QAMR(), LargeQASRL(), QARE(), SQuAD(), NewsQA(), TriviaQA()]
    return [*paper, QASRL2015(), GoldStandard(), QANom(), Custom()]
