import csv
import gzip
import json
from io import StringIO

import datasets
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import quase_harness
from quase_harness.data import LONGEST_TEXT
from quase_harness.errors import FileError, UsageError

TEXT = '  Mia sang, and "Ana" left;\nthen Mia slept.'
ROWS = [(TEXT, "Who slept?", "Mia", 33), ("It was 1990.", "When?", "1990", 7), (TEXT, "Who left?", "Ana", 17)]
EXPECTED = [(context, question, [answer]) for context, question, answer, _ in (ROWS[0], ROWS[2], ROWS[1])]
HEADER = ("context", "question", "answer", "answer_start")
FLAT = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
HUB = [{"context": c, "question": q, "answers": {"text": [a], "answer_start": [s]}} for c, q, a, s in ROWS]


def table(rows=(HEADER, *ROWS), **dialect):
    csv.writer(text := StringIO(), **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def paragraphs(answers):
    return [{"context": c, "qas": [{"id": "q1", "question": q, **answers(a, s)}]} for c, q, a, s in ROWS]


SQUAD = paragraphs(lambda a, s: {"answers": [{"text": a, "answer_start": s}]})
MRQA = paragraphs(
    lambda a, s: {"answers": ["x"], "detected_answers": [{"char_spans": [[s, s + len(a) - 1]]}]}
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", table()),
        ("a.csv", "\ufeff" + table().replace("\n", "\r\n")),
        ("a.csv", table(delimiter=";")),
        ("a.csv", "sep=;\n" + table(delimiter=";", quoting=csv.QUOTE_ALL)),
        ("a.csv", "My questions,,,\n\n" + table([HEADER, ROWS[0], [""] * 4, [], *ROWS[1:]])),
        ("a.csv", table([("Context ", "QUESTION", "Answer", "Answer Start", ""), *ROWS])),
        ("a.csv", table([("", *HEADER), *((n, c, q, a, float(s)) for n, (c, q, a, s) in enumerate(ROWS))])),
        ("a.csv", table([HEADER, ROWS[0], HEADER, *ROWS[1:]])),
        ("a.csv", table([HUB[0], *(map(str, each.values()) for each in HUB)])),
        ("a.tsv", table(delimiter="\t")),
        ("a.txt", table(delimiter="|")),
        ("a.CSV.gz", gzip.compress(table().encode())),
        ("a.jsonl", lines(FLAT)),
        ("a.json", "\ufeff\n" + lines(HUB).replace("\n", "\r\n\r\n")),
        ("a.txt", json.dumps(FLAT, indent=2)),
        ("a.jsonl", lines([{**each, "answer": 1990} if each["answer"] == "1990" else each for each in FLAT])),
        ("a.json.gz", gzip.compress(json.dumps({"version": 1, "data": HUB}).encode())),
        ("a.jsonl", lines([{"header": {"dataset": "mine"}}, *MRQA])),
        ("a.jsonl", lines(SQUAD)),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_every_format_gives_the_same_pairs(pairs, write, name, content):
    assert pairs("custom", write(name, content)) == EXPECTED


def test_squads_paragraphs_stay_apart_under_their_title(pairs, write):
    path = write("a.json", json.dumps({"data": [{"title": "T", "paragraphs": SQUAD}]}))
    assert sorted(pairs("custom", path)) == sorted(EXPECTED)
    assert quase_harness.inspect(path, source="custom")["documents"] == 1


def test_parquet_and_data_sets_give_them_too(pairs, tmp_path):
    dataset = datasets.Dataset.from_list(HUB)
    dataset.to_parquet(tmp_path / "repository/data/train-00000-of-00001.parquet")
    dataset.select([0]).to_parquet(tmp_path / "repository/data/validation-00000-of-00001.parquet")
    datasets.DatasetDict(train=dataset).save_to_disk(tmp_path / "saved")
    assert pairs("custom", next(tmp_path.glob("repository/data/train*"))) == EXPECTED
    for name, questions in {"repository": 3, "repository:validation": 1, "saved": 3}.items():
        assert quase_harness.inspect(tmp_path / name, source="custom")["questions"] == questions
    with pytest.raises(UsageError, match="Did you mean 'validation'"):
        quase_harness.inspect(tmp_path / "repository:valid", source="custom")


def test_only_what_looks_like_an_id_goes_to_the_hub(monkeypatch, tmp_path):
    asked = []
    dataset = {"test": datasets.Dataset.from_list(HUB)}
    monkeypatch.setattr(datasets, "load_dataset", lambda *arguments: asked.append(arguments) or dataset)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    assert quase_harness.inspect("owner/name:plain:test", source="custom")["questions"] == 3
    for name in ("secret", "data/secret.csv", "mine/secret", "a/b/secret"):
        with pytest.raises(FileError, match="no such file"):
            quase_harness.inspect(name, source="custom")
    assert asked == [("owner/name", "plain")]


def test_a_wrong_offset_is_reported_and_never_trained_on(pairs, write):
    records = [
        {"id": id, "context": "  Mia sang.", "question": "Who?", "answer": "Mia", "answer_start": start}
        for id, start in (("right", 2), ("wrong", 3))
    ]
    path = write("a.jsonl", lines(records))
    assert pairs("custom", path) == [("  Mia sang.", "Who?", ["Mia"])]
    found = quase_harness.inspect(path, source="custom")
    assert found["skipped_at"] == {"the answer is not at its offset": ["line 2, id wrong"]}


def test_every_row_is_kept_or_skipped(write):
    text = "context, question, answer\nMia sang, Who?, mia\nMia sang, Why?,\n"
    text += "Mia sang, Where?, Oslo\nSee [1], What?, [1]\n"
    found = quase_harness.inspect(write("a.csv", text), source="custom")
    assert (found["contexts"], found["questions"], found["unanswerable"]) == (2, 3, 1)
    assert found["skipped"] == {"the answer is not in its context": 1}


def test_an_unclosed_quote_in_a_tab_separated_file_swallows_nothing(pairs, write):
    text = 'context\tquestion\tanswer\n"Mia sang\tWho?\tMia\nAna left"\tWho?\tAna\n'
    assert [context for context, _, _ in pairs("custom", write("a.tsv", text))] == ['"Mia sang', 'Ana left"']


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.text(" \n\",;|'aé", min_size=1), min_size=1, max_size=4, unique=True), st.sampled_from(",;\t")
)
def test_what_a_csv_writer_writes_is_read_back(pairs, write, texts, delimiter):
    rows = [(f"{text}Mia{text}", "Who?", "Mia", len(text)) for text in texts]
    path = write("a.csv", table([HEADER, *rows], delimiter=delimiter))
    assert pairs("custom", path) == [(context, "Who?", ["Mia"]) for context, *_ in rows]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "the file is empty"),
        ("a.csv", "Title\ncontext;question;reply\n", "line 2: .*column called answers or answer.*'reply'"),
        ("a.csv", "context,question,answer,Answer\n", "line 1: 2 columns are called answer"),
        ("a.csv", "a,b,c\ncontext,question,answer\n", "line 1: this row stands above the header"),
        ("a.csv", "context,question,answer\nMia, Ana left,Who?,Ana\n", "line 2: expected 3 columns, found 4"),
        ("a.csv", "context,question,answer\nTotal: 3\n", "line 2: expected 3 columns, found 1"),
        ("a.csv", 'context,question,answer\n"Mia,Who?,Mia\nAna,Who?,Ana\n', "line 2: a quote is not closed"),
        ("a.csv", "context,question,answer\nMia,,Mia\n", "line 2: question: it is empty"),
        ("a.csv", "context,question,answer,start\nMia,Who?,Mia,x\n", "line 2: answer_start.*not 'x'"),
        ("a.csv", "context,question,answer\nCafé,Who?,Café\n".encode("cp1252"), "line 2: this is not UTF-8"),
        ("a.csv", "context,question,answer\nMia,Who?,Ana\n", "nothing to use; skipped 1: .*first at line 2"),
        ("a.jsonl", lines(FLAT) + '{"context": "a"\n', "line 4: this line is not one whole JSON object"),
        (
            "a.jsonl",
            lines([*FLAT, {"context": "a", "question": "b"}]),
            "line 4: expected a column called answers",
        ),
        ("a.jsonl", lines([*FLAT, [1]]), "line 4: expected an object"),
        ("a.jsonl", lines([{**FLAT[0], "context": "\ud83d"}]), "line 1: context: .*surrogates"),
        ("a.json", '{"data": [\n{"paragraphs": [,', "line 2: this is not valid JSON"),
        (
            "a.json",
            '{"data": [{"paragraphs": [{"context": "a", "qas": [{}]}]}]}',
            "entry 1: paragraphs.0.qas.0",
        ),
        ("a.parquet", "words", "cannot be read as Parquet"),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_a_bad_file_is_named_with_its_place_and_cause(write, name, content, message):
    with pytest.raises(FileError, match=f"{name}.*{message}"):
        quase_harness.inspect(write(name, content), source="custom")


@pytest.mark.parametrize(("name", "times"), [("a.csv", 1), ("a.tsv", 1), ("a.jsonl", 1), ("a.json", 8)])
def test_a_context_past_the_limit_is_refused_by_name(write, name, times):
    def file(size):
        row = {"context": "Mia ".ljust(size, "a"), "question": "Who?", "answer": "Mia"}
        rows = table([row, row.values()], delimiter="," if name == "a.csv" else "\t")
        return write(name, lines([row]) if "json" in name else rows)

    assert quase_harness.inspect(file(LONGEST_TEXT), source="custom")["questions"] == 1
    with pytest.raises(FileError, match=rf"{name}, line \d: .*limit .*2,000,000"):
        quase_harness.inspect(file(times * LONGEST_TEXT + 1), source="custom")
