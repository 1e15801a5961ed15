"""SQuAD 1.1 and 2.0 (Rajpurkar et al. 2016, 2018)."""

from qasrl_core.sources.base import RecordSource, sample_files
from quase_harness.corpus import Corpus, DataFile

_ADDRESS = "https://raw.githubusercontent.com/rajpurkar/SQuAD-explorer/eee5fdbf62f8613a7812b03419e6b29617b74fd1/dataset/"


def _file(name: str, sha256: str) -> DataFile:
    return DataFile(f"squad/{name}", _ADDRESS + name, sha256)


class SQuAD(RecordSource):
    name = "squad"
    description = "Questions about Wikipedia paragraphs"
    in_default_matrix = True
    mrqa_subset = "SQuAD"
    corpus = Corpus(
        files={
            "train": _file(
                "train-v1.1.json", "3527663986b8295af4f7fcdff1ba1ff3f72d07d61a20f487cb238a6ef92fd955"
            ),
            "dev": _file("dev-v1.1.json", "95aa6a52d5d6a735563366753ca50492a658031da74f301ac5238b03966972c9"),
        },
        others=[
            _file("train-v2.0.json", "68dcfbb971bd3e96d5b46c7177b16c1a4e7d4bdef19fb204502738552dede002"),
            _file("dev-v2.0.json", "80a5225e94905956a6446d296ca1093975c4d3b3260f1d6c8f68bc2ab77182d8"),
        ],
        licence="CC BY-SA 4.0",
        citation="Rajpurkar, Zhang, Lopyrev and Liang. SQuAD: 100,000+ Questions for Machine Comprehension "
        "of Text. EMNLP 2016. Version 2.0: Rajpurkar, Jia and Liang, ACL 2018.",
    )
    sample = sample_files(name, train="train.json", dev="dev.json")
