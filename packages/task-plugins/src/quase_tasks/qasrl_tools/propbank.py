"""PropBank's verbal predicates, from files with spans or, as in CoNLL-2009, with heads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from qasrl_core import QA, Sentence
from qasrl_core.analysis import arguments as analysis
from qasrl_core.analysis.arguments import Labelled
from qasrl_core.treebank import unescape
from qasrl_core.trees import Tree
from quase_harness.data import Example
from quase_harness.errors import FileError
from quase_harness.files import files_in
from quase_harness.records import is_structured, read_each
from quase_tasks.shared.columns import Block, blocks
from quase_tasks.srl import SRL
from quase_tasks.srl.metric import arguments

MODEL_LABELLED = "The questions and answers on PropBank's sentences are model-labelled."

_POS, _LEMMA, _FRAMESET = 4, 6, 7
_HEAD, _RELATION, _IS_PREDICATE, _FIRST_ROLE = 8, 10, 12, 14  # of CoNLL-2009
_AUXILIARIES = (("have", "01"), ("do", "01"))


@dataclass(frozen=True)
class Proposition:
    words: tuple[str, ...]
    position: int
    arguments: Sequence[Labelled]
    tree: Tree | None = None
    """Where the file has one. Its arguments are then their head words alone."""
    qas: Sequence[QA] = ()


def read_propbank(path: Path) -> list[Proposition]:
    found = [each for file in files_in(path, SRL()) for each in _read(file)]
    if not found:
        raise FileError(path, None, "it has no verbal predicate")
    return found


def _read(path: Path) -> Iterator[Proposition]:
    sentences = [] if is_structured(path) else [block for block in blocks(path) if block.lines]
    first = sentences[0].lines[0][1].split() if sentences else []
    if len(first) >= _FIRST_ROLE and first[0] == "1" and first[_IS_PREDICATE] in ("Y", "_"):
        yield from read_each(path, ((block.lines[0][0], block) for block in sentences), _conll2009)
        return
    examples = (each for each in SRL().read(path) if isinstance(each, Example))
    has_tags = len(first) > _FRAMESET and first[2] == "0"
    for number, example in enumerate(examples):
        for at, spans in zip(example.given, example.target, strict=True):
            if not has_tags or _is_verb(sentences[number].lines[at][1].split()):
                yield Proposition(tuple(example.texts[0]), at, arguments(spans))


def _is_verb(cells: Sequence[str]) -> bool:
    """As QA-SRL has it, which asks nothing of `be` or of an auxiliary. An untagged word counts."""
    tagged = cells[_POS].startswith(("V", "-"))
    return tagged and cells[_LEMMA] != "be" and (cells[_LEMMA], cells[_FRAMESET]) not in _AUXILIARIES


def _conll2009(block: Block) -> Iterator[Proposition]:
    rows = [line.split() for _, line in block.lines]
    predicates = [at for at, cells in enumerate(rows) if cells[_IS_PREDICATE : _IS_PREDICATE + 1] == ["Y"]]
    if any(len(cells) != _FIRST_ROLE + len(predicates) for cells in rows):
        raise ValueError(f"expected CoNLL-2009's {_FIRST_ROLE} columns and one for each predicate")
    columns = list(zip(*rows, strict=True))
    tree = Tree(columns[_POS], [int(head) - 1 for head in columns[_HEAD]], columns[_RELATION])
    for at, roles in zip(predicates, columns[_FIRST_ROLE:], strict=True):
        if tree.tags[at].startswith("V"):
            heads = [(word, word + 1, role) for word, role in enumerate(roles) if role != "_"]
            yield Proposition(tuple(map(unescape, columns[1])), at, heads, tree)


def by_sentence(propositions: Sequence[Proposition]) -> list[tuple[tuple[str, ...], list[int]]]:
    """Each distinct sentence, and the positions of its predicates."""
    positions: dict[tuple[str, ...], set[int]] = {}
    for each in propositions:
        positions.setdefault(each.words, set()).add(each.position)
    return [(words, sorted(each)) for words, each in positions.items()]


def with_questions(propositions: Sequence[Proposition], sentences: Sequence[Sentence]) -> list[Proposition]:
    """Those that the sentences annotate: the same position among the same tokens."""
    asked = {(tuple(each.tokens), one.index): one.valid for each in sentences for one in each.predicates}
    return [
        replace(each, qas=asked[key])
        for each in propositions
        if (key := (each.words, each.position)) in asked
    ]


def mapped(propositions: Sequence[Proposition]) -> list[list[Labelled]]:
    """Each answer with the role of the argument that it overlaps."""
    return [
        analysis.mapped((span for qa in each.qas for span in qa.answers), each.arguments)
        for each in propositions
    ]


def scores(gold: Sequence[Proposition], predicted: Sequence[Sequence[Labelled]]) -> dict[str, Any]:
    return analysis.scores(zip((each.arguments for each in gold), predicted, strict=True))
