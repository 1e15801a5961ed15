"""The entailment corpora."""

from quase_harness.corpus import Corpus, DataFile
from quase_tasks.shared.corpora import GITHUB, published

_MNLI = "https://cims.nyu.edu/~sbowman/multinli/multinli_1.0.zip"
_MNLI_SHA256 = "049f507b9e36b1fcb756cfd5aeb3b7a0cfcb84bf023793652987f7e7e0957822"


def _mnli(part: str) -> DataFile:
    name = f"multinli_1.0_{part}.jsonl"
    return DataFile(f"mnli/{name}", _MNLI, _MNLI_SHA256, f"multinli_1.0/{name}")


CORPORA = {
    "mnli": Corpus(
        {"train": _mnli("train"), "test": _mnli("dev_matched")},
        others=[_mnli("dev_mismatched")],
        licence="Mostly that of the Open American National Corpus; the fiction is CC BY-SA 3.0 or freer",
        citation="Williams, Nangia and Bowman. A Broad-Coverage Challenge Corpus for Sentence Understanding "
        "through Inference. NAACL 2018.",
    ),
    "sick": Corpus(
        published(
            "sick",
            f"{GITHUB}brmson/dataset-sts/e1d3375f5b3bc24f21aa4e46f96eb379e9fc1081/data/sts/sick2014/",
            train=("SICK_train.txt", "266cf8047149bd1d68138dd30439f3122bff30069740ac6705bb6197d9f1b48e"),
            dev=("SICK_trial.txt", "5a88cfb62f8c6bd2a3cce0f2421ba2cb8c2be5ab4a800f6f01e2c64aafb7db56"),
            test=(
                "SICK_test_annotated.txt",
                "2b8aa806658d6fc23c6824c83776c2d4fee7556000817b5ec0f982861413b7d0",
            ),
        ),
        licence="CC BY-NC-SA 3.0",
        citation="Marelli et al. A SICK cure for the evaluation of compositional distributional semantic "
        "models. LREC 2014.",
    ),
    "nli-new-protocols": Corpus(
        published(
            "nli-new-protocols",
            f"{GITHUB}google-research-datasets/Textual-Entailment-New-Protocols/"
            "24a5a1d69b24b6fc6f575f7145d3871f1611df2c/data/base/",
            train=("train.tsv", "9f2aad455bf149af06e82402f82fb8d71b1347bf882d8a19e5f1adf646a66329"),
            test=("val.jsonl", "0ddd191b722c3189f2485a8eef162489efc2988eaf7991677d116a2d781320e8"),
        ),
        licence="CC BY-SA 3.0 and GFDL",
        citation="Bowman, Palomaki, Baldini Soares and Pitler. New Protocols and Negative Results for "
        "Textual Entailment Data Collection. EMNLP 2020.",
    ),
}
