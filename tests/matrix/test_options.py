"""From flags and files to cells."""

import pytest

from quase_harness.errors import UsageError
from quase_harness.grid.options import expand


def names(requests):
    return [each.name for each in requests]


def test_no_selection_is_the_papers_matrix():
    cells = expand(None, {})
    assert len(cells) == 6 * 2 * 7 + 7
    assert {each.source for each in cells} == {
        None,
        "qamr",
        "large-qasrl",
        "qa-re",
        "squad",
        "newsqa",
        "triviaqa",
    }
    assert {each.task for each in cells} == {"srl", "sdp", "ner", "re", "coref", "te", "mrc"}


def test_an_encoder_without_qa_data_runs_once_for_all_sources():
    flags = {"source": ["qamr,squad", "qamr"], "encoder": ["bert", "s-quase"], "task": "ner", "qa_pairs": 9}
    cells = expand(None, {**flags, "train_size": [50, "50, 50"], "set": {"pretrain.epochs": 1}})
    assert names(cells) == ["bert → ner at 50", "qamr → s-quase → ner at 50", "squad → s-quase → ner at 50"]
    assert [(each.qa_pairs, each.set) for each in cells[:2]] == [(None, {}), (9, {"pretrain.epochs": 1})]


FILE = """
source = ["qamr", "squad"]
encoder = "s-quase"
task = ["ner", "te"]
train_size = 100
set.task.epochs = 3

[for.qamr]
source_train = "questions.tsv"

[for.te]
encoder = "p-quase"
train_size = [10, "5%"]
set = { "task.epochs" = 1 }
"""


def test_a_table_is_for_its_cells_and_flags_override_all(write):
    file, questions = write("study/matrix.toml", FILE), write("study/questions.tsv", "")
    cells = expand(file, {})
    assert [
        (each.encoder, each.train_size, each.set["task.epochs"]) for each in cells if each.source == "qamr"
    ] == [
        ("s-quase", "100", 3),
        ("p-quase", "10", 1),
        ("p-quase", "5%", 1),
    ]
    assert {(each.source, each.source_train) for each in cells} == {
        ("qamr", (str(questions),)),
        ("squad", ()),
    }
    assert names(expand(file, {"task": "te", "source": "squad", "train_size": 7})) == [
        "squad → p-quase → te at 7"
    ]


def test_a_file_is_also_looked_for_in_the_data_folder(write, tmp_path):
    questions = write("data/questions.tsv", "")
    assert expand(write("matrix.toml", FILE), {"data_dir": tmp_path / "data"})[0].source_train == (
        str(questions),
    )


def test_a_file_as_people_type_it_gives_the_same_cells(write):
    typed = FILE.replace("source =", "Sources =").replace("train_size", "train-sizes").replace("\n", "\r\n")
    assert expand(write("typed.toml", "\ufeff" + typed), {}) == expand(write("clean.toml", FILE), {})


def test_any_option_or_setting_can_be_an_axis():
    cells = expand(
        None,
        {"encoder": "bert", "task": "ner", "model": ["simple", "strong"], "set": {"task.epochs": [1, 2]}},
    )
    assert len({(each.model, each.set["task.epochs"]) for each in cells}) == 4


def test_each_source_gets_only_its_own_files():
    flags = {"source": ["qamr", "custom", "qamr+custom"], "encoder": "s-quase", "task": "ner"}
    cells = expand(None, {**flags, "source_train": ["qamr=a.tsv", "mine.csv"]})
    assert [each.source_train for each in cells] == [
        ("a.tsv",),
        ("mine.csv",),
        ("qamr=a.tsv", "custom=mine.csv"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("task = [ner]", "not valid TOML.*line 1"),
        ("tsak = 'ner'", "Did you mean 'task'"),
        ("task = 'nerr'", "Did you mean 'ner'"),
        ("train_size = '1,000'", "such as 500"),
        ("task = []", "empty"),
        ("task = 'ner'\ntasks = 'te'", "twice"),
        ("seeds = [1, 2, 3]", "number of training runs"),
        ("train = 'mine.conll'", "belongs to one task"),
        ("source_train = 'mine.tsv'", "whose file"),
        ("set.epochs = 3", "needs its section"),
        ("[for.qmar]\nseeds = 1", "Did you mean 'qamr'"),
        ("[for.qamr]\nencoder = 'bert'", "cannot choose the encoder"),
        ("[task.ner]\nseeds = 1", r"\[for.NAME\]"),
        (f"train_size = {list(range(1, 2000))}", "the limit is 100,000"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named(write, text, message):
    with pytest.raises(UsageError, match=message):
        expand(write("matrix.toml", text), {})
