"""What the experiments on QA-SRL share: the parsers that they train, and the files of 2015."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from qasrl_core.sources.qasrl_2015 import QASRL2015
from quase_harness.corpus import Corpus, DataFile
from quase_harness.experiments.outcome import Outcome
from quase_harness.files import DataFolder
from quase_harness.plugins import Experiment

Options = Mapping[str, Any]

_NEWSWIRE = Corpus(
    how_to_get="The paper's newswire data is LDC text: put its QA-SRL files in qasrl-2015/newswire/ as "
    "train.qa, dev.qa and test.qa, and CoNLL-2009's English training file in conll2009/train.txt."
)
_OPTION_OF = {"qasrl": "parser", "syntax": "syntax"}


class WithParsers(Experiment):
    parsers: ClassVar[Sequence[str]] = ()
    """The tasks whose models it needs."""

    def cells(self, *, paper: bool) -> list[dict[str, Any]]:
        return [{"encoder": "bert", "task": task, "seeds": 1} for task in self.parsers]

    def judge(self, results: Sequence[Options], options: Options, *, paper: bool) -> Outcome:
        if not all("model" in each for each in results):
            return Outcome({}, [])
        models = {_OPTION_OF[each["task"]]: each["model"] for each in results}
        return self.measure({**options, **models}, paper=paper)

    @abstractmethod
    def measure(self, options: Options, *, paper: bool) -> Outcome:
        """`options` are for the functions of `qasrl_tools.api`."""


def file_of(domain: str, split: str, options: Options) -> Path:
    if domain == "newswire":
        return licensed(f"qasrl-2015/newswire/{split}.qa", options)
    corpus = QASRL2015.corpus
    file = corpus.others[0] if split == "test" else corpus.files_of(split)[0]
    return DataFolder(options.get("data_dir")).locate(file, corpus)


def licensed(path: str, options: Options) -> Path:
    return DataFolder(options.get("data_dir")).locate(DataFile(path), _NEWSWIRE)
