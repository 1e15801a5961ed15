"""PropBank publishes its roles on the English Web Treebank without the words. UD English-EWT 2.2 has them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from quase_harness.corpus import DataFile
from quase_harness.errors import FileError
from quase_tasks.shared.columns import Block, blocks, conll2012_document, conll2012_rows, read_conllu
from quase_tasks.shared.corpora import GITHUB

_RELEASE = "4abade0b53ce4a181e1d98b3518101c1a44d395a"
SKELETONS = DataFile(
    "propbank-ewt/parts/gold_skel",
    f"https://github.com/propbank/propbank-release/archive/{_RELEASE}.tar.gz",
    member=f"propbank-release-{_RELEASE}/data/google/ewt",
)
# Later releases tokenise differently.
_UD_2_2 = f"{GITHUB}UniversalDependencies/UD_English-EWT/6e064999a75b9c941c515ce1be98352e6f9831e0/"
WORDS = {
    split: DataFile(f"propbank-ewt/parts/en_ewt-ud-{split}.conllu", f"{_UD_2_2}en_ewt-ud-{split}.conllu")
    for split in ("train", "dev", "test")
}
_SUFFIX = ".xml.gold_skel"
_SOFT_HYPHEN = "\u00ad"


def join(split: str, locate: Callable[[DataFile], Path]) -> Iterator[str]:
    """CoNLL-2012 documents, matched by position. The few that have no skeleton are left out."""
    treebank = locate(WORDS[split])
    skeletons = {
        f"{path.parents[1].name}-{path.name.removesuffix(_SUFFIX)}": path
        for path in locate(SKELETONS).glob(f"*/*/*{_SUFFIX}")
    }
    for name, sentences in groupby(read_conllu(treebank), lambda sentence: sentence.document):
        if path := skeletons.get(name):
            words = [[token["form"] for _, token in sentence.words] for sentence in sentences]
            frames = [block for block in blocks(path) if block.lines]
            if len(frames) != len(words):
                raise FileError(
                    path, None, f"it has {len(frames)} sentences, and {treebank} has {len(words)}"
                )
            filled = (_filled(path, *each) for each in zip(frames, words, strict=True))
            yield conll2012_document(frames[0].lines[0][1].split()[0], filled) + "\n"


def _filled(path: Path, block: Block, words: Sequence[str]) -> str:
    rows = [line.split() for _, line in block.lines]
    if len(rows) > len(words):  # PropBank splits one word at its soft hyphen
        words = [part for word in words for part in word.split(_SOFT_HYPHEN)]
    if len(rows) != len(words):
        raise FileError(
            path, block.lines[0][0], f"this sentence has {len(rows)} tokens, and UD has {len(words)}"
        )
    documents, _, _, _, pos, parse, _, rolesets, *roles = zip(*rows, strict=True)
    lemmas, framesets = zip(
        *(("-", "-") if each == "-" else each.rsplit(".", 1) for each in rolesets), strict=True
    )
    return conll2012_rows(documents[0], words, *roles, pos=pos, parse=parse, lemma=lemmas, frameset=framesets)
