"""Large QA-SRL: the QA-SRL Bank 2.0 and 2.1 (FitzGerald et al. 2018)."""

from pathlib import Path

from qasrl_core.layouts.general import Forms
from qasrl_core.layouts.qasrl import QASRL_ORG
from qasrl_core.layouts.qasrl_contexts import qasrl_forms
from qasrl_core.sources.base import RecordSource, sample_files
from quase_harness.corpus import Corpus, DataFile

_KNOWN = {
    "qasrl-v2/orig/dev": "c186acf2bfd4a211ed1ff31bbae4fbe39c53f9a4d5c802c942e716c53baed1bb",
    "qasrl-v2/expanded/dev": "0475aaa579addaf6b83b3e5b50377772beb65407df2ed2c514d0a8d8a20e0641",
    "qasrl-v2/dense/dev": "5cf57fa08b2a2c605ce865e7ed8bfb9d569f8960947cdd91f6c298729a7e4d68",
}
_PARTS = ("orig/train", "orig/dev", "orig/test", "expanded/train", "expanded/dev", "dense/dev", "dense/test")


def bank_file(name: str) -> DataFile:
    return DataFile(f"qasrl-bank/{name}.jsonl.gz", f"{QASRL_ORG}{name}.jsonl.gz", _KNOWN.get(name))


class LargeQASRL(RecordSource):
    name = "large-qasrl"
    description = "Templated questions about each verb of a sentence: the QA-SRL Bank"
    in_default_matrix = True
    corpus = Corpus(
        files={split: bank_file(f"qasrl-v2/orig/{split}") for split in ("train", "dev")},
        others=[
            *(bank_file(f"qasrl-v2/{part}") for part in _PARTS[2:]),
            *(bank_file(f"qasrl-v2_1/{part}") for part in _PARTS),
        ],
        licence="MIT; the sentences keep the terms of Wikipedia, Wikinews and TQA",
        citation="FitzGerald, Michael, He and Zettlemoyer. Large-Scale QA-SRL Parsing. ACL 2018.",
    )
    sample = sample_files(name, train="train.jsonl")

    def forms(self, *companions: Path) -> Forms:
        return qasrl_forms()
