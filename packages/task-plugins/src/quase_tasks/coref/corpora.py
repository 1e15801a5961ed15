"""The coreference corpora."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from quase_harness.corpus import Corpus, DataFile
from quase_harness.data import Example
from quase_harness.lines import read_lines
from quase_tasks.coref.formats import read_documents, write_document
from quase_tasks.shared.corpora import GITHUB
from quase_tasks.shared.ontonotes import ONTONOTES

_SPLITS = ("train", "dev", "test")
_GUM = f"{GITHUB}amir-zeldes/gum/72ce5ac14978a324c2fd18d49484e65292cbe316/"
_GUM_SPLITS = DataFile(
    "ontogum/splits.md",
    f"{_GUM}splits.md",
    "957bad1a952eefbccd5b4807e1fc90a82ceadbbbe3a8f7de371d68883a1b40a6",
)
_LITBANK = f"{GITHUB}dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8/coref/conll/"
_FOLDS = f"{GITHUB}dbamman/lrec2020-coref/e30de53743d36d1ea2c9e7292c69477fa332713c/data/"


def gather_ontogum(split: str, locate: Callable[[DataFile], Path]) -> Iterator[str]:
    """The publisher has a file for each document. Those from Reddit come without their words."""
    section = ""
    for _, line in read_lines(locate(_GUM_SPLITS)):
        name = line.strip(" *#")
        section = name if line.startswith("#") else section
        if section == split and name.startswith("GUM_") and "_reddit_" not in name:
            file = DataFile(f"ontogum/conllu/{name}.conllu", f"{_GUM}coref/ontogum/conllu/{name}.conllu")
            examples = (each for each in read_documents(locate(file)) if isinstance(each, Example))
            yield from (write_document(example, name) + "\n" for example in examples)


def litbank_documents(ids: Path) -> list[DataFile]:
    names = (f"{Path(line.strip()).stem}.conll" for _, line in read_lines(ids) if line.strip())
    return [DataFile(f"litbank/conll/{name}", _LITBANK + name) for name in names]


def _fold(fold: int, split: str) -> DataFile:
    name = f"litbank_tenfold_splits/{fold}/{split}.ids"
    return DataFile(f"litbank/{name}", _FOLDS + name)


CORPORA = {
    "ontogum": Corpus(
        {
            split: DataFile(f"ontogum/{split}.gold_conll.gz", make=partial(gather_ontogum, split))
            for split in _SPLITS
        },
        others=[_GUM_SPLITS],
        licence="CC BY 4.0; some of the texts are non-commercial (CC BY-NC-SA)",
        citation="Zhu, Pradhan and Zeldes. OntoGUM. ACL 2021. Zeldes. The GUM Corpus. 2017. Release 11.1.",
    ),
    "litbank": Corpus(
        {split: _fold(0, split) for split in _SPLITS},
        others=[_fold(fold, split) for fold in range(1, 10) for split in _SPLITS],
        licence="CC BY 4.0",
        citation="Bamman, Lewke and Mansoor. An Annotated Dataset of Coreference in English "
        "Literature. LREC 2020.",
        note="This is fold 0 of LitBank, whose published scores are over ten folds.",
    ),
    "ontonotes": ONTONOTES,
}
