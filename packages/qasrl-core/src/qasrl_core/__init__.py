"""QA-SRL's template, roles, files, analysis and first baselines; and quase's QA sources."""

from qasrl_core.annotation import QA, Judgment, Predicate, Sentence
from qasrl_core.reading import read
from qasrl_core.role_mapping import abstract, labels, roles
from qasrl_core.slots import OutsideTemplate, Slots, parse
from qasrl_core.template import BankTemplate, Template
from qasrl_core.verbs import Inflections, inflect
from qasrl_core.writing import bank_record

__all__ = [
    "QA",
    "BankTemplate",
    "Inflections",
    "Judgment",
    "OutsideTemplate",
    "Predicate",
    "Sentence",
    "Slots",
    "Template",
    "abstract",
    "bank_record",
    "inflect",
    "labels",
    "parse",
    "read",
    "roles",
]
