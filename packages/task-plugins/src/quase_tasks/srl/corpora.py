"""The SRL corpora."""

from functools import partial

from quase_harness.corpus import Corpus, DataFile
from quase_tasks.shared.ontonotes import ONTONOTES
from quase_tasks.srl import propbank

CORPORA = {
    "propbank-ewt": Corpus(
        {
            split: DataFile(f"propbank-ewt/{split}.gold_conll.gz", make=partial(propbank.join, split))
            for split in propbank.WORDS
        },
        others=[propbank.SKELETONS, *propbank.WORDS.values()],
        licence="CC BY-SA 4.0",
        citation="PropBank 3.1 on the English Web Treebank, with the words of UD English-EWT 2.2.",
    ),
    "ontonotes": ONTONOTES,
    "conll2005": Corpus(
        {split: DataFile(f"conll2005/{split}.txt") for split in ("train", "dev", "test")},
        licence="LDC's agreement for the Penn Treebank",
        citation="Carreras and Màrquez. Introduction to the CoNLL-2005 Shared Task: Semantic Role Labeling. "
        "CoNLL 2005.",
        how_to_get="Get the Penn Treebank from the LDC, and paste each split's words in front of the shared "
        "task's props columns.",
    ),
}
