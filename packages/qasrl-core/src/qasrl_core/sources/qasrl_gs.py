"""The QA-SRL gold standard (Roit et al. 2020). Its questions and its sentences are in separate files."""

from collections.abc import Sequence
from pathlib import Path

from qasrl_core.layouts.general import Forms
from qasrl_core.layouts.qasrl import CrowdRow, joined_with
from qasrl_core.layouts.qasrl_contexts import by_row, qasrl_forms
from qasrl_core.sources.base import RecordSource, sample_files
from quase_harness.corpus import Corpus, DataFile
from quase_harness.records import is_structured

_ADDRESS = "https://raw.githubusercontent.com/plroit/qasrl-gs/f7c64ae9b6fe48ff3910c3e59850a12ec278bf83/data/"
_KNOWN = {
    "gold/wikinews.dev.gold.csv": "54cc51b09e7a6a2d1359c438f4edf26fa4d8c0ec8913620f41726f91da74e06a",
    "gold/wikipedia.dev.gold.csv": "3c6e00024a8f0b304af34768dba016df6d12f3f1299730244d6bf348529b7694",
    "sentences/wikinews.dev.full.csv": "f09fa9a39954211aa6daba84bed1b22111b6f638d130a305e91770025e97e103",
    "sentences/wikipedia.dev.full.csv": "9f7f2841f3bee1d14804801920214c9ca70229f0ca6294ffef6b5232e128c8b5",
}


def gold_files(pattern: str) -> list[DataFile]:
    names = (pattern.format(domain) for domain in ("wikinews", "wikipedia"))
    return [DataFile(f"qasrl-gs/{name}", _ADDRESS + name, _KNOWN.get(name)) for name in names]


class GoldStandard(RecordSource):
    name = "qasrl-gs"
    description = "QA-SRL by trained annotators: small, with many questions for each verb"
    corpus = Corpus(
        files={"train": gold_files("gold/{}.dev.gold.csv")},
        companions=gold_files("sentences/{}.dev.full.csv"),
        others=[*gold_files("gold/{}.test.gold.csv"), *gold_files("sentences/{}.test.full.csv")],
        licence="MIT; the sentences keep the Creative Commons terms of Wikipedia and Wikinews",
        citation="Roit et al. Controlled Crowdsourcing for High-Quality QA-SRL Annotation. ACL 2020.",
        note="qasrl-gs has no training split, so its published dev files serve as one.",
    )
    sample = sample_files(name, train="train.gold.csv")

    def companions(self, path: Path, corpus: Corpus) -> Sequence[DataFile]:
        """`X.full.csv` for `X.gold.csv`; for a file with another name, the dev sentences."""
        if is_structured(path):
            return ()
        stem, gold, _ = path.name.partition(".gold.")
        wanted = f"qasrl-gs/sentences/{stem}.full.csv"
        published = [file for file in (*corpus.companions, *corpus.others) if file.path == wanted]
        return (published or [DataFile(wanted)]) if gold else corpus.companions

    def forms(self, *companions: Path) -> Forms:
        return {CrowdRow: by_row(joined_with(companions)), **qasrl_forms()}
