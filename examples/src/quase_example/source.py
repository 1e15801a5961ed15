"""QA pairs from lines of context, question and answer."""

from collections.abc import Iterator
from pathlib import Path

from quase_harness import Context, Question, hookimpl
from quase_harness.data import Skipped
from quase_harness.errors import FileError
from quase_harness.lines import read_rows
from quase_harness.plugins import QASource


class Triples(QASource):
    name = "triples"
    description = "Tab-separated context, question and answer"
    sample = {"train": Path(__file__).with_name("triples.tsv")}

    def read(self, path: Path, /, *companions: Path) -> Iterator[Context | Skipped]:
        for line, cells in read_rows(path):
            if len(cells) != 3:
                raise FileError(path, line, "expected a context, a question and an answer")
            context, question, answer = cells
            if answer and (start := context.find(answer)) >= 0:
                yield Context(context, [Question(question, [(start, start + len(answer))])])
            else:
                yield Skipped("the answer is not in the context", f"line {line}")


@hookimpl
def register_sources() -> list[QASource]:
    return [Triples()]
