"""Registers the tasks. Torch is imported only when a model is needed."""

from quase_harness import hookimpl
from quase_harness.plugins import TargetTask
from quase_tasks.amr_probe import AMRProbe
from quase_tasks.coref import Coref
from quase_tasks.mrc import MRC
from quase_tasks.ner import NER
from quase_tasks.qasrl import QASRL
from quase_tasks.re import RE
from quase_tasks.sdp import SDP
from quase_tasks.srl import SRL
from quase_tasks.syntax import Syntax
from quase_tasks.te import TE


@hookimpl
def register_tasks() -> list[TargetTask]:
    return [SRL(), SDP(), NER(), RE(), Coref(), TE(), MRC(), AMRProbe(), QASRL(), Syntax()]
