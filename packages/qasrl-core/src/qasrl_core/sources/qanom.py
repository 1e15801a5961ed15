"""QANom (Klein et al. 2020): QA-SRL for nouns that derive from verbs."""

from pathlib import Path

from qasrl_core.layouts.general import Forms
from qasrl_core.layouts.qasrl import NounRow
from qasrl_core.layouts.qasrl_contexts import by_row, qasrl_forms
from qasrl_core.sources.base import RecordSource, sample_files
from quase_harness.corpus import Corpus, DataFile

_ADDRESS = "https://raw.githubusercontent.com/kleinay/QANom/2bce70e8a39b40157ba97f38e1a8ae7619b30162/qanom_dataset.zip"
_SHA256 = "165c699ba0f8f9e4d093f7b879836e2a169f4fdf8d309fbeafc4f2d03e515cf5"


def _file(split: str) -> DataFile:
    return DataFile(f"qanom/annot.{split}.csv", _ADDRESS, _SHA256, f"annot.{split}.csv")


class QANom(RecordSource):
    name = "qanom"
    description = "QA-SRL questions about nouns that derive from verbs"
    corpus = Corpus(
        files={split: _file(split) for split in ("train", "dev")},
        others=[_file("test")],
        licence="MIT; the sentences keep the Creative Commons terms of Wikipedia and Wikinews",
        citation="Klein et al. QANom: Question-Answer driven SRL for Nominalizations. COLING 2020.",
    )
    sample = sample_files(name, train="train.csv")

    def forms(self, *companions: Path) -> Forms:
        return {NounRow: by_row(NounRow.annotated), **qasrl_forms()}
