"""Bio AMR, from a mirror of its publisher's site."""

from collections.abc import Callable
from pathlib import Path

from quase_harness.corpus import Corpus, DataFile
from quase_harness.lines import read_chunks
from quase_tasks.shared.corpora import GITHUB, published

_FILES = published(
    "amr-bio",
    f"{GITHUB}flipz357/AMR-World/e088f76b928661a6028632dc7b0a4a0c419ba08a/data/reference_amrs/",
    train=("alignment-release-training-bio.txt", None),
    dev=("alignment-release-dev-bio.txt", "85e5430b4e662d520dab0e47b6b4502dce7acabe2c0384e122d1cd25e05411f4"),
    test=(
        "alignment-release-test-bio.txt",
        "5b59dfb88d84eecd7979f68d1da25f90e74f83365bb5c0c66c96c27f0763287b",
    ),
)


def _whole_graphs(locate: Callable[[DataFile], Path]) -> list[str]:
    """The mirror's training file breaks off in the middle of a graph."""
    text = "".join(line for _, line in read_chunks(locate(_FILES["train"])))
    return [text.rpartition("\n\n")[0], "\n"]


CORPORA = {
    "amr-bio": Corpus(
        {**_FILES, "train": DataFile("amr-bio/alignment-release-training-bio.head.txt", make=_whole_graphs)},
        others=[_FILES["train"]],
        licence="None stated; a free download from USC/ISI",
        citation="The Bio AMR corpus 0.8, USC/ISI 2016, with automatic alignments.",
        note="Only the first 610 of Bio AMR's 5,452 aligned training graphs can still be had.",
    )
}
