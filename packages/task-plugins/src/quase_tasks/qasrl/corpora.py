"""The parser's corpora, made of the QA sources' files."""

from dataclasses import replace

from qasrl_core.sources.large_qasrl import LargeQASRL, bank_file
from qasrl_core.sources.qanom import QANom
from qasrl_core.sources.qasrl_2015 import QASRL2015
from qasrl_core.sources.qasrl_gs import GoldStandard, gold_files
from quase_harness.corpus import Corpus


def _with_test(corpus: Corpus) -> Corpus:
    return replace(corpus, files={**corpus.files, "test": corpus.others}, others=())


_BANK, _GOLD = LargeQASRL.corpus, GoldStandard.corpus

CORPORA = {
    "qasrl-bank": Corpus(
        {
            "train": bank_file("qasrl-v2/expanded/train"),
            **{split: gold_files(f"gold/{{}}.{split}.gold.csv") for split in ("dev", "test")},
        },
        others=[*gold_files("sentences/{}.dev.full.csv"), *gold_files("sentences/{}.test.full.csv")],
        licence=_BANK.licence,
        citation=f"{_BANK.citation} {_GOLD.citation}",
    ),
    "qanom": _with_test(QANom.corpus),
    "qasrl-2015": _with_test(QASRL2015.corpus),
}
