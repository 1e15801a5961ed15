"""NewsQA (Trischler et al. 2017), in the three layouts that its publisher's scripts write."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

from qasrl_core.contexts import Answer, ContextBuilder, Read, SentenceBuilder, token_range
from qasrl_core.layouts.answers import from_cell
from qasrl_core.layouts.general import Forms
from qasrl_core.sources.base import RecordSource, sample_files
from quase_harness.corpus import Corpus, DataFile
from quase_harness.records import Filled, Form

_NONE, _BAD = "none", "bad_question"


def _ask(context: ContextBuilder, question: str | None, verdict: str) -> None:
    """`verdict` is written as in the combined CSV: a range of characters, `none` or `bad_question`."""
    if verdict == _BAD or not (question := (question or "").strip()):
        context.skip("the question is empty or was judged senseless")
    elif not verdict:
        context.skip("the workers reached no consensus")
    elif verdict == _NONE:
        context.ask(question, [])
    else:
        start, end = token_range(verdict)  # a span takes in the space after it, even after the last word
        context.ask(question, [Answer(start=start, end=end - (end == len(context.text) + 1))])


class Consensus(Form):
    s: int | None = None
    e: int | None = None
    no_answer: bool = False
    bad_question: bool = False

    def verdict(self) -> str:
        span = "" if self.s is None else f"{self.s}:{self.e}"
        return _BAD if self.bad_question else _NONE if self.no_answer else span


class StoryQuestion(Form):
    q: str | None
    consensus: Consensus


class Story(Form):
    story_id: str
    text: Filled
    questions: list[StoryQuestion]
    type: str = ""

    def read(self) -> Read:
        context = ContextBuilder(self.text, self.story_id, split=self.type)
        for question in self.questions:
            _ask(context, question.q, question.consensus.verdict())
        return iter(context)


class CombinedRow(Form):
    story_id: str
    story_text: Filled
    question: str | None
    answer_char_ranges: str
    validated_answers: Annotated[dict[str, int], BeforeValidator(from_cell)] = {}

    def read(self) -> Read:
        """The verdict with the most votes: the validators' if there are any, else the workers'."""
        answered = self.answer_char_ranges.replace("|", ",").lower().split(",")
        votes = Counter(self.validated_answers) or Counter(each.strip() for each in answered)
        context = ContextBuilder(self.story_text, self.story_id)
        _ask(context, self.question, votes.most_common(1)[0][0])
        return iter(context)


class SplitRow(Form):
    story_id: str
    story_text: Filled
    question: str | None
    answer_token_ranges: str

    def read(self) -> Read:
        context = SentenceBuilder(self.story_text.strip(" ").split(" "), self.story_id)
        ranges = [each for each in map(token_range, self.answer_token_ranges.split(",")) if each != (-1, -1)]
        if self.question and ranges:
            context.ask(self.question.strip(), [context.tokens(*each) for each in ranges])
        else:
            _ask(context, self.question, _NONE)
        return iter(context)


class NewsQA(RecordSource):
    name = "newsqa"
    description = "Questions about CNN articles"
    in_default_matrix = True
    mrqa_subset = "NewsQA"
    corpus = Corpus(
        files={"train": DataFile("newsqa/combined-newsqa-data-v1.json")},
        licence="CNN owns the articles, which may not be redistributed",
        citation="Trischler et al. NewsQA: A Machine Comprehension Dataset. RepL4NLP 2017.",
        how_to_get="Accept Microsoft's terms for the questions, get the CNN stories, and build the combined "
        "JSON as https://github.com/Maluuba/newsqa/tree/d5bb9e9640e2ed7a31e209393376549d737d276b describes. "
        "The publisher's CSV files and MRQA's NewsQA.jsonl.gz can be given with --source-train.",
    )
    sample = sample_files(name, train="combined.json")

    def forms(self, *companions: Path) -> Forms:
        return {Story: Story.read, CombinedRow: CombinedRow.read, SplitRow: SplitRow.read}
