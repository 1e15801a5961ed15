"""A stored model on new text."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import batched, chain, islice
from pathlib import Path
from typing import Any

from quase_harness import progress
from quase_harness.data import Context, Example, Question, Remark, Skipped, checked_text, joined
from quase_harness.errors import FileError, UsageError
from quase_harness.files import DataFolder, files_in, users_file
from quase_harness.lines import read_lines, suffix_of
from quase_harness.plugins import Reader, TargetTask
from quase_harness.records import Query, read_each, read_records
from quase_harness.registry import installed
from quase_harness.trained_encoder import TrainedEncoder
from quase_harness.trained_model import TrainedModel

_ITEMS_AT_ONCE = 2000
_RAW_SUFFIXES = ("", ".txt", ".text", ".md")


@dataclass(frozen=True)
class Prediction:
    record: dict[str, Any]
    usual: str | None = None

    def text(self, format: str) -> str:
        return f"{(format == 'usual' and self.usual) or json.dumps(self.record, ensure_ascii=False)}\n"


def predictions(
    model: TrainedModel | TrainedEncoder, file: Path | None, text: str | None, second: str | None
) -> Iterator[Prediction]:
    """Of `file`, or else of `text`."""
    if text is not None and not (text.strip() and (second is None or second.strip())):
        raise UsageError("--text and --question may not be empty.")
    if isinstance(model, TrainedEncoder):
        return _answers(model, file, text, second)
    task = installed().tasks[model.design.task]
    if file:
        path = users_file(file, task, "test")
        return _predict(
            model, task, (each for part in files_in(path, task) for each in _read(task, part, second))
        )
    try:
        return _predict(model, task, list(task.from_text(checked_text(text or ""), second)))
    except ValueError as error:
        raise UsageError(f"--text: {error}") from None


def _predict(model: TrainedModel, task: TargetTask, examples: Iterable[Example]) -> Iterator[Prediction]:
    number = 0
    for some in map(list, batched(examples, _ITEMS_AT_ONCE, strict=False)):
        for example, predicted in zip(some, model.predict(some), strict=True):
            done, number = replace(example, target=predicted), number + 1
            yield Prediction(task.record(done), task.write(done, number))


def _read(task: TargetTask, path: Path, second: str | None) -> Iterator[Example]:
    """The first reader that can make sense of the file's opening reads all of it."""

    def labelled(path: Path) -> Iterable[Example | Remark]:
        return task.read(*DataFolder().with_companions(path, task, task.choose_corpus()[1]))

    errors: list[FileError] = []

    def raw(path: Path) -> Iterable[Example]:
        cause = errors[-1] if errors else f"{path} has no item of '{task.name}'"
        progress.note(f"Reading the file as raw text, because: {cause}")
        lines = [(number, line) for number, line in read_lines(path) if line.strip()]
        if task.reads_documents and lines:
            lines = [(1, "\n".join(line for _, line in lines))]
        return read_each(path, lines, lambda line: task.from_text(checked_text(line), second))

    may_be_raw = suffix_of(path) in _RAW_SUFFIXES
    for reader in (task.read_inputs, labelled, raw) if may_be_raw else (task.read_inputs, labelled):
        try:
            records = (each for each in reader(path) if isinstance(each, Example | Skipped))
            opening = list(islice(records, 1))
        except FileError as error:
            errors.append(error)
            continue
        if opening:
            return read_each(path, ((0, each) for each in chain(opening, records)), _usable)
    raise errors[-1 if may_be_raw else 0] if errors else FileError(path, None, "the file holds no text")


def _usable(record: Example | Skipped) -> list[Example]:
    if isinstance(record, Skipped):
        progress.note(f"No prediction for {record.where or 'an item'}: {record.reason}.")
        return []
    for text in record.texts:
        checked_text(joined(text))
    return [record]


def _answers(
    encoder: TrainedEncoder, file: Path | None, text: str | None, question: str | None
) -> Iterator[Prediction]:
    if file and question is None:
        queries = read_records(users_file(file, Reader(), "test"), {Query: lambda query: [query]})
    elif question is None:
        raise UsageError("This folder holds an encoder, which answers questions: add --question.")
    else:
        context = "\n".join(line for _, line in read_lines(file.expanduser())) if file else text
        queries = read_each(
            file or Path("--text"), [(0, context)], lambda each: [Query(context=each, question=question)]
        )
    for some in batched(queries, _ITEMS_AT_ONCE, strict=False):
        answers = encoder.answer_all([Context(each.context, [Question(each.question, ())]) for each in some])
        for query, answer in zip(some, answers, strict=True):
            yield Prediction({**query.model_dump(), "answer": answer}, answer if question else None)
