"""The two parsers behind the commands: a user's folder or file, or else one that is trained and stored."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import quase_harness
from qasrl_core import Sentence, inflect
from qasrl_core.treebank import unescape
from qasrl_core.trees import Tree
from quase_harness import progress, saved
from quase_harness.corpus import Corpus
from quase_harness.data import Example
from quase_harness.errors import FileError, UsageError
from quase_harness.files import DataFolder, users_file
from quase_harness.plugins import Reader
from quase_harness.settings import Settings
from quase_tasks.qasrl.formats import sentence_of
from quase_tasks.qasrl_tools.propbank import Proposition, by_sentence, read_propbank, with_questions
from quase_tasks.srl import SRL
from quase_tasks.syntax.formats import read_trees

if TYPE_CHECKING:
    from quase_harness.trained_model import TrainedModel

Words = Sequence[str]


class Parsers(Settings):
    parser: Path | None = None
    """A model of the task `qasrl`."""
    syntax: Path | None = None
    """A model of the task `syntax`."""
    parses: tuple[Path, ...] = ()
    """CoNLL-U files, in which a sentence's k best trees follow each other."""
    backbone: str | Path | None = None
    sample: bool = False
    data_dir: Path | None = None
    device: str = "auto"

    @property
    def notes(self) -> list[str]:
        return ["The sample is synthetic and model-labelled."] * self.sample

    def train(self, task: str, **options: Any) -> dict[str, Any]:
        shared = self.model_dump(include={"backbone", "sample", "data_dir", "device"})
        return quase_harness.run(encoder="bert", task=task, seeds=1, **shared, **options)

    def folder(self, task: str) -> Path:
        if not (given := self.parser if task == "qasrl" else self.syntax):
            return Path(self.train(task)["model"])
        if saved.description(given.expanduser()).get("task") != task:
            raise UsageError(f"{given} is not a model of the task '{task}'.")
        return given

    def load(self, folder: str | Path) -> TrainedModel:
        return quase_harness.load(folder, device=self.device)  # type: ignore[return-value]

    @cached_property
    def qasrl(self) -> TrainedModel:
        return self.load(self.folder("qasrl"))

    def corpus_file(
        self, given: Path | None, reader: Reader, corpus: Corpus, split: str, option: str
    ) -> Path:
        if given or self.sample:
            return users_file(Path(given), reader, split) if given else reader.sample[split]
        return DataFolder(self.data_dir).locate(corpus.files_of(split)[0], corpus, option)

    def questions(self, sentences: Sequence[tuple[Words, Sequence[int]]]) -> list[Sentence]:
        """The parser's, on the given predicates of each sentence."""
        given = ({"verbs": [(at, inflect(words[at])) for at in positions]} for words, positions in sentences)
        examples = [Example([words], given=each) for (words, _), each in zip(sentences, given, strict=True)]
        with progress.step(f"Asking about {len(examples):,} sentences"):
            parsed = self.qasrl.predict(examples)
        return [sentence_of(Example(each.texts, verbs)) for each, verbs in zip(examples, parsed, strict=True)]

    def propbank(self, given: Path | None, split: str, option: str) -> list[Proposition]:
        return read_propbank(self.corpus_file(given, SRL(), SRL().choose_corpus()[1], split, option))

    def asked(self, propositions: Sequence[Proposition]) -> list[Proposition]:
        return with_questions(propositions, self.questions(by_sentence(propositions)))

    def trees(self, sentences: Sequence[Words], k: int) -> list[list[Tree]]:
        """Up to `k` for each sentence, the best first."""
        if self.parses:
            return [trees[:k] for trees in _from_files(self.parses, sentences)]
        model = self.load(self.folder("syntax"))
        with progress.step(f"Parsing {len(sentences):,} sentences"):
            return list(map(_trees, model.predict([Example([words], given=k) for words in sentences])))


def _trees(parse: dict[str, Any]) -> list[Tree]:
    return [Tree(parse["tags"], *zip(*tree, strict=True)) for tree in parse["trees"]]


def _from_files(paths: Sequence[Path], sentences: Sequence[Words]) -> list[list[Tree]]:
    examples = (example for path in paths for example in read_trees(path.expanduser()))
    known = {
        words: [tree for example in group for tree in _trees(example.target)]
        for words, group in groupby(examples, lambda each: tuple(map(unescape, each.texts[0])))
    }
    if missing := [words for words in sentences if tuple(words) not in known]:
        first = " ".join(missing[0])[:80]
        cause = f"{len(missing):,} sentences have no parse with the same tokens; the first is {first!r}"
        raise FileError(paths[0], None, cause)
    return [known[tuple(words)] for words in sentences]
