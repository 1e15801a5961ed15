"""TriviaQA (Joshi et al. 2017): trivia questions with retrieved pages, in which nobody marked a span."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

from qasrl_core.contexts import NOT_FOUND, Read
from qasrl_core.layouts.answers import unzipped
from qasrl_core.layouts.general import Forms, general_forms
from qasrl_core.locating import Locator
from qasrl_core.sources.base import RecordSource, sample_files
from quase_harness.corpus import Corpus, DataFile
from quase_harness.data import LONGEST_TEXT, Context, Counted, Question, Skipped
from quase_harness.errors import FileError
from quase_harness.lines import read_chunks
from quase_harness.records import Also, Form, Trimmed, read_records

_ADDRESS = "http://nlp.cs.washington.edu/triviaqa/data/triviaqa-rc.tar.gz"
_SHA256 = "ef94fac6db0541e5bb5b27020d067a8b13b1c1ffc52717e836832e02aaed87b9"


def _member(name: str) -> DataFile:
    return DataFile(f"triviaqa/{name}", _ADDRESS, _SHA256, name)


class Page(Form):
    filename: str = ""
    text: Annotated[str | None, Also("wiki_context", "search_context")] = None
    """Hugging Face's copy holds the text itself."""


class Aliases(Form):
    value: str
    aliases: list[str] = []


class Trivia(Form):
    question_id: str
    question: Trimmed
    entity_pages: Annotated[list[Page], BeforeValidator(unzipped)]
    search_results: Annotated[list[Page], BeforeValidator(unzipped)] = []
    answer: Aliases | None = None

    def pages(self) -> list[tuple[str, Page]]:
        """Each with the name of its evidence folder."""
        folders = {"wikipedia": self.entity_pages, "web": self.search_results}
        return [(folder, page) for folder, pages in folders.items() for page in pages]

    def read(self, folders: dict[str, Path]) -> Read:
        """The context is the first page that holds a name of the answer as whole words."""
        pages, where = self.pages(), f"id {self.question_id}"
        yield Counted("evidence pages", len(pages))
        if not (self.answer and pages):
            yield Skipped("the question has no evidence" if self.answer else "the answer is withheld", where)
            return
        names = dict.fromkeys(name.strip() for name in (self.answer.value, *self.answer.aliases))
        for folder, page in pages:
            locator = Locator(_evidence(folders[folder], page.filename) if page.text is None else page.text)
            if spans := [found.span for found in map(locator.find, names) if found and found.whole_words]:
                yield Context(
                    locator.text, [Question(self.question, list(dict.fromkeys(spans)))], page.filename
                )
                return
        yield Skipped(NOT_FOUND, where)


def _evidence(folder: Path, name: str) -> str:
    if Path(name).is_absolute() or ".." in Path(name).parts:
        raise ValueError(f"the evidence file {name!r} must lie inside {folder}")
    chunks, size = [], 0
    for _, chunk in read_chunks(folder / name, LONGEST_TEXT):
        chunks.append(chunk)
        if (size := size + len(chunk)) > LONGEST_TEXT:
            raise FileError(
                folder / name, None, f"this page is past the limit of {LONGEST_TEXT:,} characters"
            )
    return "".join(chunks)


class TriviaQA(RecordSource):
    name = "triviaqa"
    description = "Trivia questions with whole Wikipedia pages as evidence"
    in_default_matrix = True
    mrqa_subset = "TriviaQA"
    corpus = Corpus(
        files={split: _member(f"qa/wikipedia-{split}.json") for split in ("train", "dev")},
        companions=[_member("evidence/wikipedia")],
        others=[_member(name) for name in ("qa/web-train.json", "qa/web-dev.json", "evidence/web")],
        licence="Apache 2.0; the evidence keeps the terms of its sites",
        citation="Joshi, Choi, Weld and Zettlemoyer. TriviaQA: A Large Scale Distantly Supervised Challenge "
        "Dataset for Reading Comprehension. ACL 2017.",
    )
    sample = sample_files(name, train="qa/wikipedia-train.json", dev="qa/wikipedia-dev.json")

    def companions(self, path: Path, corpus: Corpus) -> Sequence[DataFile]:
        """The evidence folders that the file cites. The one of web pages is far the larger."""

        def cited(record: Form) -> Iterator[str | None]:
            pages = record.pages() if isinstance(record, Trivia) else [(None, Page(text=""))]
            return (folder if page.text is None else None for folder, page in pages)

        folders = set()
        for folder in read_records(path, dict.fromkeys([Trivia, *general_forms()], cited)):
            if folder is None:  # the file holds its own text
                break
            folders.add(folder)
        return [_member(f"evidence/{folder}") for folder in sorted(folders)]

    def forms(self, *companions: Path) -> Forms:
        return {Trivia: partial(Trivia.read, folders={folder.name: folder for folder in companions})}
