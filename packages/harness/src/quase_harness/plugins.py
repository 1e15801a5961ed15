"""The kinds of plugin.

A plugin's module is imported whenever plugins are listed, so it imports torch and the like
inside the methods that need them.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from quase_harness.corpus import Corpus, DataFile
from quase_harness.data import Example
from quase_harness.errors import unknown_name
from quase_harness.settings import EncoderSettings, TaskSettings

if TYPE_CHECKING:
    from torch import Tensor

    from quase_harness.checkpoint import Checkpoint
    from quase_harness.data import Context, Remark
    from quase_harness.encoding import Encoding
    from quase_harness.experiments.outcome import Outcome
    from quase_harness.metric import Metric
    from quase_harness.models import EncoderModel, TaskModel
    from quase_harness.runtime import Runtime
    from quase_harness.training import TrainingReport


class Plugin:
    name: str
    description: str = ""
    version: str = "1"
    """Stored steps follow a plugin's source code by themselves. Raise this when anything else changes."""
    in_default_matrix: bool = False
    """`harness matrix` runs it when no plugin of its kind is named."""


class Reader(Plugin):
    """What sources and tasks have in common."""

    sample: Mapping[str, Path] = {}
    """The files that `--sample` reads, by split."""
    in_folders: str | None = None
    """If given, a folder may stand for a file: those of its files in whose name this pattern is found."""

    def companions(self, path: Path, corpus: Corpus) -> Sequence[DataFile]:
        """The files or folders that `read` needs beside `path`."""
        return corpus.companions


class QASource(Reader, ABC):
    """A corpus of questions whose answers are spans of a context."""

    corpus: Corpus = Corpus()

    @abstractmethod
    def read(self, path: Path, /, *companions: Path) -> Iterable[Context | Remark]:
        """The contexts of one file, and a `Skipped` for each question left out.

        Broken structure raises `FileError`.
        """


class Encoder[M: EncoderModel](Plugin, ABC):
    """Turns text into vectors, with no QA data."""

    @abstractmethod
    def build(self, backbone: Checkpoint, settings: Any) -> M:
        """A new model. `settings` is what the method of that name returned, with the user's changes."""

    def settings(self, recipe: str, sample: bool) -> EncoderSettings:
        """The defaults of section `pretrain`."""
        return EncoderSettings()

    def save(self, model: M, folder: Path) -> None:
        from quase_harness.weights import write_weights

        write_weights(model.state_dict(), folder / "weights.safetensors")

    def load(self, folder: Path, backbone: Checkpoint, settings: Any) -> M:
        """Open what `save` wrote; `backbone` and `settings` are those that built the model."""
        from quase_harness.weights import read_weights

        model = self.build(backbone, settings)
        model.load_state_dict(read_weights(folder / "weights.safetensors"))
        return model


class QAEncoder[M: EncoderModel](Encoder[M]):
    """An encoder that is first pre-trained on a QA source."""

    baseline: str = "bert"
    """The encoder that it is compared with, on the same backbone."""
    suits_pairs: bool = False
    """It is meant for tasks on pairs of texts, and not for those on one."""

    def for_paragraphs(self, recipe: str) -> Mapping[str, Any]:
        """What changes in the default settings when the contexts are paragraphs rather than sentences."""
        return {}

    def words_per_pair(self, context_words: float, settings: Any) -> float:
        """For the estimates of a dry run: a QA pair costs as much as this many words through the backbone."""
        return context_words + 10

    @abstractmethod
    def pretrain(
        self, model: M, contexts: Iterable[Context], settings: Any, runtime: Runtime
    ) -> TrainingReport:
        """Train `model` in place. The report's items are QA pairs."""

    @abstractmethod
    def answer(self, model: M, contexts: Sequence[Context], settings: Any) -> list[str]:
        """The answer to each question of each context, in order."""


class TargetTask(Reader, ABC):
    """A task with its corpora, its models and its metric."""

    metric: Metric
    corpora: Mapping[str, Corpus] = {}
    """The first is the default."""
    models: Sequence[str] = ("simple",)
    """The first is the default."""
    tune: str = "frozen"
    """The default of `--tune`."""
    min_dev_items: int = 100
    """The dev set shrinks with the training set, but not below this."""
    corpora_overlap: bool = False
    """Its corpora label the same texts, so training leaves out those of the dev and the test set."""
    labels_are_questions: bool = False
    """QA pairs on its training texts would give their labels away, so pre-training leaves them out."""

    @abstractmethod
    def read(self, path: Path, /, *companions: Path) -> Iterable[Example | Remark]:
        """The examples of one file, and a `Skipped` for each left out.

        Broken structure raises `FileError`.
        """

    @abstractmethod
    def labels(self, example: Example) -> Iterable[str]:
        """The label of each annotation in `example`."""

    @abstractmethod
    def build(self, model: str, width: int, labels: Sequence[str], settings: Any) -> TaskModel:
        """A new model over vectors of `width`. `labels` are those of the training set, sorted."""

    def settings(self, model: str, tune: str, sample: bool) -> TaskSettings:
        """The defaults of section `task`."""
        return TaskSettings()

    def entries(self, target: Any) -> Sequence[Any]:
        """A target or a prediction as entries of the metric, where an example has several."""
        return [target]

    def show(self, example: Example, number: int, entry: Any) -> list[str]:
        """For a report: the annotations in one of an example's entries, gold or predicted, in words."""
        return [str(each) for each in (entry if isinstance(entry, list) else [entry])]

    def probe(self, encoding: Encoding, examples: Sequence[Example]) -> tuple[Tensor, Sequence[str]]:
        """For `harness rank`: the task's decisions as vectors, [decisions, width], and the label of each.

        A linear layer should be able to tell the labels apart, where the encoding is good.
        """
        raise NotImplementedError

    @property
    def has_probe(self) -> bool:
        return type(self).probe is not TargetTask.probe

    def choose_corpus(self, name: str | None = None) -> tuple[str, Corpus]:
        if name and name not in self.corpora:
            raise unknown_name(f"{self.name} corpus", name, self.corpora)
        name = name or next(iter(self.corpora), "")
        return name, self.corpora.get(name, Corpus())

    def for_corpus(self, name: str) -> TargetTask:
        """The task as the reader of one corpus, where `read` cannot tell its format from the file."""
        return self

    # What follows serves `harness predict`.

    reads_documents: bool = False
    """A file of raw text is one text, instead of one for each line."""

    def read_inputs(self, path: Path) -> Iterable[Example | Remark]:
        """The examples of a file that need not have labels. If this finds none, `read` is tried."""
        return ()

    def from_text(self, text: str, second: str | None) -> Iterable[Example]:
        """The examples in raw text. `second` is a question or a hypothesis. Raises `ValueError` if unfit."""
        return [Example([text] if second is None else [text, second])]

    def record(self, example: Example) -> dict[str, Any]:
        """An example, with the prediction as its target, as a line of JSON Lines."""
        return {"texts": example.texts, "prediction": example.target}

    def write(self, example: Example, number: int) -> str | None:
        """The same in the task's usual format, if that is not JSON Lines. `number` counts from 1."""
        return None


class Experiment(Plugin, ABC):
    """A table or a figure of a paper. Most are an `experiments.table.TableExperiment`."""

    open_setup: Path | None = None
    """The set-up that puts open corpora in the place of the paper's."""

    def cells(self, *, paper: bool) -> Sequence[Mapping[str, Any]]:
        """The options of each run that it needs. One with no `task` is a pre-training."""
        return ()

    @abstractmethod
    def judge(
        self, results: Sequence[Mapping[str, Any]], options: Mapping[str, Any], *, paper: bool
    ) -> Outcome:
        """`results` has a document for each of `cells`, whose `status` need not be `done`.

        `options` are the command's `sample`, `data_dir` and `device`, where they are given.
        """
