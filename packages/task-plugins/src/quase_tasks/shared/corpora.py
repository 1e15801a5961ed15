"""Declares corpora briefly, and the one that two tasks read."""

from quase_harness.corpus import Corpus, DataFile

GITHUB = "https://raw.githubusercontent.com/"


def published(folder: str, address: str, **splits: tuple[str, str | None]) -> dict[str, DataFile]:
    """Each split is a file's path under `address`, and its hash."""
    return {
        split: DataFile(f"{folder}/{name.rpartition('/')[2]}", address + name, sha256)
        for split, (name, sha256) in splits.items()
    }


UD_EWT = Corpus(
    published(
        "ud-ewt",
        f"{GITHUB}UniversalDependencies/UD_English-EWT/4c89b5833a70aa5ed3a00bad2f23f57992cc7df8/",
        train=(
            "en_ewt-ud-train.conllu",
            "3fb78e2b55482c8ee00caa653af436c88c9e5bc9a73ce26e4ae3ddc79d2b7e7b",
        ),
        dev=("en_ewt-ud-dev.conllu", "531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6"),
        test=(
            "en_ewt-ud-test.conllu",
            "e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd",
        ),
    ),
    licence="CC BY-SA 4.0",
    citation="Silveira et al. A Gold Standard Dependency Corpus for English. LREC 2014. UD release 2.16.",
)
