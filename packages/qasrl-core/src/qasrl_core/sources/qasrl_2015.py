"""The Wikipedia part of the first QA-SRL corpus (He et al. 2015)."""

from pathlib import Path

from qasrl_core.contexts import Read
from qasrl_core.layouts.general import Forms
from qasrl_core.layouts.qasrl_2015 import Blocks
from qasrl_core.layouts.qasrl_contexts import qasrl_forms, whole
from qasrl_core.sources.base import RecordSource, sample_files
from quase_harness.corpus import Corpus, DataFile
from quase_harness.records import is_structured

_ADDRESS = (
    "https://raw.githubusercontent.com/gabrielStanovsky/supervised-oie/"
    "2da92ca87fc7aa6ede2b1c1aa5be4220e472e95f/supervised-oie-benchmark/QASRL-full/wiki/"
)


def _file(split: str, sha256: str) -> DataFile:
    return DataFile(f"qasrl-2015/wiki1.{split}.qa", f"{_ADDRESS}wiki1.{split}.qa", sha256)


class QASRL2015(RecordSource):
    name = "qasrl-2015"
    description = "The first QA-SRL corpus, on Wikipedia sentences"
    corpus = Corpus(
        files={
            "train": _file("train", "f927417e94e67b7ae17e33dd882989a5556d7ff37376f8bf5c78ece7d17a6c64"),
            "dev": _file("dev", "caa94beaaf22304422cdc1a2fd8732b1a47401c9555a81e1f4da81e0a7557a8b"),
        },
        others=[_file("test", "b43a998344fbd520955fb8f0f7b3691ace363daa8628552cf5cf5c8d84df6cca")],
        licence="None stated; the sentences are Wikipedia's, CC BY-SA",
        citation="He, Lewis and Zettlemoyer. Question-Answer Driven Semantic Role Labeling: Using Natural "
        "Language to Annotate Natural Language. EMNLP 2015.",
    )
    sample = sample_files(name, train="train.qa")

    def forms(self, *companions: Path) -> Forms:
        return qasrl_forms()

    def read(self, path: Path, /, *companions: Path) -> Read:
        if is_structured(path):
            return super().read(path)
        return (each for sentence in Blocks(path) for each in whole(sentence))
