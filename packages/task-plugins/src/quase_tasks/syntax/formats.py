"""CoNLL-U's basic trees."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from qasrl_core.trees import Tree
from quase_harness.data import Example
from quase_harness.records import read_each
from quase_tasks.shared.columns import ConlluSentence, conllu_rows, read_conllu
from quase_tasks.shared.layouts import Label, Tokens
from quase_tasks.shared.task import Read


def read_trees(path: Path) -> Iterator[Example]:
    """The tag is XPOS, or else UPOS."""

    def example(sentence: ConlluSentence) -> list[Example]:
        tokens = [token for _, token in sentence.words]
        if any(token["head"] is None for token in tokens):
            raise ValueError("a word of this sentence has no HEAD")
        tags = [token["upos"] if token["xpos"] in (None, "_") else token["xpos"] for token in tokens]
        tree = Tree(tags, [token["head"] - 1 for token in tokens], [token["deprel"] for token in tokens])
        return [_example([token["form"] for token in tokens], tree, sentence.document)]

    return read_each(path, ((each.words[0][0], each) for each in read_conllu(path)), example)


def _example(words: Sequence[str], tree: Tree, document: str) -> Example:
    edges = list(zip(tree.heads, tree.relations, strict=True))
    return Example([words], {"tags": tree.tags, "trees": [edges]}, document=document)


def write_tree(
    words: Sequence[str], tags: Sequence[str], edges: Sequence[tuple[int, str]], number: int
) -> str:
    heads, relations = [str(head + 1) for head, _ in edges], [relation for _, relation in edges]
    return conllu_rows(words, number, xpos=tags, head=heads, deprel=relations)


class Parse(Tokens):
    tags: list[Label]
    heads: list[int]
    relations: list[Label]

    def read(self) -> Read:
        if {len(self.tags), len(self.heads), len(self.relations)} != {len(self.tokens)}:
            raise ValueError("each token needs one tag, one head and one relation")
        return [_example(self.tokens, Tree(self.tags, self.heads, self.relations), self.document)]
