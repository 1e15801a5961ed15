import pytest

from quase_harness.files import DataFolder
from quase_harness.registry import installed
from quase_harness.tally import Tally


@pytest.fixture
def pairs():
    """What a source makes of a file: (context, question, the answers' texts) for each question."""

    def pairs(source, path):
        reader = installed().sources[source]
        return [
            (context.text, question.text, [context.text[start:end] for start, end in question.answers])
            for context in Tally(reader, DataFolder().with_companions(path, reader, reader.corpus))
            for question in context.questions
        ]

    return pairs
