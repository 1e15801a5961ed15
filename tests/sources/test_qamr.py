import pytest

from quase_harness.errors import FileError
from quase_harness.registry import installed
from quase_harness.tally import Tally

SENTENCES = "w:doc:0:0\tThe old pilot -LRB- Ana -RRB- left ``"


def row(question="Who left?", writer="2", first="2", second="2", key="w:doc:0:0"):
    return f"{key}\t0\t1\t0\t0\t{question}\t{writer}\t7:{first}\t8:{second}\n"


@pytest.fixture
def read(write):
    """The contexts, and the account of the file."""

    def read(text):
        tally = Tally(installed().sources["qamr"], [write("q.tsv", text), write("s.tsv", SENTENCES)])
        return *tally, tally.facts

    return read


def answers(context):
    return [[context.text[start:end] for start, end in question.answers] for question in context.questions]


def test_answers_are_spans_of_the_unescaped_sentence(read):
    context, _ = read(row(writer="0 1 2", first="3 4 5", second="Redundant-0"))
    assert (context.text, context.document) == ('The old pilot ( Ana ) left "', "w:doc")
    assert answers(context) == [["The old pilot", "( Ana )"]]


def test_a_gapped_answer_is_cut_to_its_longest_run_counted_and_put_last(read):
    context, facts = read(row(writer="1 2 6", first="4", second="4"))
    assert list(facts["changed"].values()) == [1]
    assert answers(context) == [["Ana", "old pilot"]]


def test_an_invalid_question_is_counted(read):
    context, facts = read(row(second="Invalid") + row())
    assert facts["skipped_at"] == {"a validator judged the question invalid": ["line 1"]}
    assert len(context.questions) == 1


def test_an_unclosed_quote_swallows_nothing(read):
    context, _ = read(row() + row('"Who left?') + row())
    assert [question.text for question in context.questions] == ["Who left?", '"Who left?', "Who left?"]


def test_a_file_as_windows_saves_it_reads_the_same(read):
    assert read("\ufeff" + (row() + "\t\t\n" + row()).replace("\n", "\r\n")) == read(row() + row())


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("a,b,c\n", "expected 9 tab-separated columns, found 1"),
        (row(key="w:doc:9:9"), "the sentence 'w:doc:9:9' is not in"),
        (row(writer="8"), "the answer names word 8"),
        (row(writer="pilot"), "an answer must be a list of word indices"),
        (row(question=""), "the question is empty"),
        ("é", "this is not UTF-8"),
    ],
)
def test_a_bad_row_is_named_with_its_line_and_cause(read, bad, cause):
    with pytest.raises(FileError, match=f"q.tsv, line 2: {cause}"):
        read((row() + bad).encode("latin-1"))
