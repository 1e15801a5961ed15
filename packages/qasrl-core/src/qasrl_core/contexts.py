"""Builds a context from questions whose answers are offsets, text, or both, and accounts for each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from qasrl_core.locating import Locator, Span
from qasrl_core.treebank import unescape
from quase_harness.data import Changed, Context, Counted, Question, Remark, Skipped, joined, word_spans

Read = Iterator[Context | Remark]

NOT_FOUND = "the answer is not in its context"
MISPLACED = "the answer is not at its offset"


@dataclass(frozen=True, slots=True)
class Answer:
    """Text alone is located; with a start it is checked; a start and an end alone are trusted."""

    text: str = ""
    start: int | None = None
    end: int | None = None


class ContextBuilder:
    def __init__(self, text: str, document: str = "", id: str = "", split: str = "") -> None:
        self.text, self._about, self._locator = text, (document, id, split), Locator(text)
        self._questions: list[Question] = []
        self._remarks: list[Remark] = []

    def ask(self, question: str, answers: Sequence[Answer], *, id: str = "", near: int = 0) -> None:
        """A question with no answers is unanswerable. One whose answers all fail is skipped."""
        placed = [self._place(answer, near) for answer in answers]
        spans = [each for each in placed if not isinstance(each, str)]
        failures = [each for each in placed if isinstance(each, str)]
        self.count("answers", len(answers))
        if failures and not spans:
            self.skip(failures[0], id)
            return
        self._remarks += [Changed(f"one of a question's answers was left out: {why}") for why in failures]
        self._questions.append(Question(question, list(dict.fromkeys(spans))))

    def skip(self, reason: str, id: str = "") -> None:
        self._remarks.append(Skipped(reason, f"id {id}" if id else ""))

    def count(self, name: str, count: int = 1) -> None:
        self._remarks.append(Counted(name, count))

    def __iter__(self) -> Read:
        yield from self._remarks
        yield Context(self.text, self._questions, *self._about)

    def _place(self, answer: Answer, near: int) -> Span | str:
        """Its span without outer white space, or why it has none."""
        if answer.start is None:
            return self._locate(answer.text.strip(), near)
        start, text = answer.start, answer.text.rstrip()
        end = start + len(text) if answer.end is None else answer.end
        there = self.text[start:end]
        if start < 0 or end > len(self.text) or not there.strip() or (text and there != text):
            return MISPLACED
        return end - len(there.lstrip()), start + len(there.rstrip())

    def _locate(self, text: str, near: int) -> Span | str:
        if not (found := self._locator.find(text, near)):
            return NOT_FOUND
        if not found.whole_words:
            self.count("answers found only inside a word")
        if not found.alone:
            self.count("answers found in several places")
        return found.span


class SentenceBuilder(ContextBuilder):
    """For corpora of Treebank tokens, whose answers are ranges of tokens."""

    def __init__(self, tokens: Sequence[str], document: str = "", id: str = "") -> None:
        words = [unescape(token) for token in tokens]
        super().__init__(joined(words), document, id)
        self._words = word_spans(words)

    def tokens(self, start: int, end: int) -> Answer:
        if not 0 <= start < end <= len(self._words):
            raise ValueError(f"the tokens {start}:{end} do not lie in a sentence of {len(self._words)}")
        return Answer(start=self._words[start][0], end=self._words[end - 1][1])


def token_range(text: str) -> tuple[int, int]:
    start, colon, end = (part.strip() for part in text.partition(":"))
    if not (colon and start.removeprefix("-").isdecimal() and end.removeprefix("-").isdecimal()):
        raise ValueError(f"expected a range such as 3:5, not {text!r}")
    return int(start), int(end)
