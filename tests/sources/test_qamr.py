import pytest

import quase_harness
from quase_harness.data import Changed, Skipped
from quase_harness.errors import FileError
from quase_harness.registry import installed

SENTENCES = "w:doc:0:0\tThe old pilot -LRB- Ana -RRB- left ``"


def row(question="Who left?", writer="2", first="2", second="2", key="w:doc:0:0"):
    return f"{key}\t0\t1\t0\t0\t{question}\t{writer}\t7:{first}\t8:{second}\n"


@pytest.fixture
def read(write):
    return lambda text: list(
        installed().sources["qamr"].read(write("q.tsv", text), write("s.tsv", SENTENCES))
    )


def answers(context):
    return [[context.text[start:end] for start, end in question.answers] for question in context.questions]


def test_answers_are_spans_of_the_unescaped_sentence(read):
    (context,) = read(row(writer="0 1 2", first="3 4 5", second="Redundant-0"))
    assert (context.text, context.document) == ('The old pilot ( Ana ) left "', "w:doc")
    assert answers(context) == [["The old pilot", "( Ana )"]]


def test_a_gapped_answer_is_cut_to_its_longest_run_counted_and_put_last(read):
    change, context = read(row(writer="1 2 6", first="4", second="4"))
    assert isinstance(change, Changed)
    assert answers(context) == [["Ana", "old pilot"]]


def test_an_invalid_question_is_counted(read):
    skip, context = read(row(second="Invalid") + row())
    assert isinstance(skip, Skipped)
    assert len(context.questions) == 1


def test_an_unclosed_quote_swallows_nothing(read):
    (context,) = read(row() + row('"Who left?') + row())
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


@pytest.mark.parametrize(
    ("name", "documents", "contexts", "rows"),
    [
        ("filtered/dev.tsv", 92, 499, 18_908),
        ("filtered/test.tsv", 73, 480, 18_770),
        ("full/dev.tsv", 92, 499, 27_535),
    ],
)
def test_the_real_files_have_their_published_counts(data, name, documents, contexts, rows):
    found = quase_harness.inspect(data / "qamr" / name, source="qamr")
    assert (found["documents"], found["contexts"]) == (documents, contexts)
    assert found["questions"] + sum(found["skipped"].values()) == rows
    assert bool(found["skipped"]) == name.startswith("full")
