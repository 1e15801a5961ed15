"""Each publisher's layout, and its Hugging Face and MRQA forms, on files written to the documented format."""

import json
import shutil

import datasets
import pytest

import quase_harness
from quase_harness.errors import FileError
from quase_harness.registry import installed

STORY = "Police met 19\n\npeople, (most) on Monday."
SOURCES = [source.name for source in installed().sources]


@pytest.fixture
def parquet(tmp_path):
    def parquet(*rows):
        datasets.Dataset.from_list(list(rows)).to_parquet(tmp_path / "rows.parquet")
        return tmp_path / "rows.parquet"

    return parquet


def answers(found):
    return [each for _, _, each in found]


@pytest.mark.parametrize("source", SOURCES)
def test_a_sample_saved_on_windows_reads_the_same(pairs, source, tmp_path):
    path = installed().sources[source].sample["train"]
    root = next(folder for folder in path.parents if folder.name == source)
    shutil.copytree(root, tmp_path / "copy")
    for file in (tmp_path / "copy").rglob("*.*"):
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert pairs(source, tmp_path / "copy" / path.relative_to(root)) == pairs(source, path) != []


@pytest.mark.parametrize("source", SOURCES)
def test_every_source_reads_mrqa(pairs, write, source):
    asked = {
        "qid": "1",
        "question": "Who?",
        "answers": ["The Mia"],
        "detected_answers": [{"char_spans": [[12, 14]]}],
    }
    path = write("a.jsonl", json.dumps({"context": "[DOC] [TLE] Mia sang", "qas": [asked]}))
    assert pairs(source, path) == [(" " * 12 + "Mia sang", "Who?", ["Mia"])]


def test_the_hub_copy_of_mrqa_gives_a_source_its_own_subset(pairs, parquet):
    detected = {"text": ["19"], "char_spans": [{"start": [11], "end": [12]}]}
    row = {
        "context": STORY,
        "qid": "1",
        "question": "How many?",
        "detected_answers": detected,
        "answers": ["19"],
    }
    path = parquet({**row, "subset": "NewsQA"}, {**row, "subset": "TriviaQA-web"})
    assert answers(pairs("newsqa", path)) == answers(pairs("triviaqa", path)) == [["19"]]
    assert quase_harness.inspect(path, source="newsqa")["skipped"] == {"it belongs to MRQA's TriviaQA-web": 1}
    assert len(pairs("custom", path)) == 2


def test_newsqas_combined_json(pairs, write):
    verdicts = [
        {"s": 11, "e": 14},
        {"s": 33, "e": len(STORY) + 1},
        {"noAnswer": True},
        {"badQuestion": True},
        {},
    ]
    questions = [{"q": "What?", "consensus": each} for each in verdicts]
    story = {"storyId": "s", "type": "train", "text": STORY, "questions": questions}
    path = write("a.json", json.dumps({"version": "1", "data": [story]}))
    assert answers(pairs("newsqa", path)) == [["19"], ["Monday."], []]
    assert list(quase_harness.inspect(path, source="newsqa")["skipped"].values()) == [1, 1]


def test_newsqas_combined_csv_goes_by_votes_and_counts_newlines(pairs, write):
    votes = [
        ('"0:7,15:22|15:22|None"', ""),
        ("0:7|None|None", ""),
        ("0:7|11:14", '"{""11:14"": 2, ""none"": 1}"'),
    ]
    rows = "".join(f's,What?,{workers},{validated},"{STORY}"\n' for workers, validated in votes)
    text = f"story_id,question,answer_char_ranges,validated_answers,story_text\n{rows}"
    for newline in ("\n", "\r\n"):
        assert answers(pairs("newsqa", write("a.csv", text.replace("\n", newline)))) == [
            ["people,"],
            [],
            ["19"],
        ]


def test_newsqas_split_csv_counts_tokens(pairs, write):
    rows = 's,Mia -LRB- 19 -RRB- sang,Who?,"0:1,1:4"\ns,Mia -LRB- 19 -RRB- sang,Why?,-1:-1\n'
    path = write("a.csv", f"story_id,story_text,question,answer_token_ranges\n{rows}")
    assert answers(pairs("newsqa", path)) == [["Mia", "( 19 )"], []]


def trivia(*pages, **more):
    answer = {"Value": "York", "Aliases": ["Eboracum", "York"]}
    item = {
        "QuestionId": "t",
        "Question": "Where?",
        "Answer": answer,
        "EntityPages": [{"Filename": each} for each in pages],
    }
    return {**item, **more}


def test_trivia_takes_the_first_page_with_a_whole_name(pairs, write):
    write("evidence/wikipedia/a.txt", "Yorkshire is large.")
    write("evidence/web/1/b.txt", "Eboracum became YORK.")
    items = [
        trivia("a.txt", SearchResults=[{"Filename": "1/b.txt"}]),
        trivia("a.txt"),
        trivia(),
        trivia(Answer=None),
    ]
    path = write("qa/web-train.json", json.dumps({"Data": items, "Domain": "Web"}))
    assert pairs("triviaqa", path) == [("Eboracum became YORK.", "Where?", ["YORK", "Eboracum"])]
    assert list(quase_harness.inspect(path, source="triviaqa")["skipped"].values()) == [1, 1, 1]


@pytest.mark.parametrize(
    ("name", "message"), [("gone.txt", "gone.txt: No such file"), ("../../qa/a.json", "inside")]
)
def test_trivia_evidence_must_be_in_its_folder(pairs, write, name, message):
    write("evidence/wikipedia/a.txt", "York")
    with pytest.raises(FileError, match=message):
        pairs("triviaqa", write("qa/a.json", json.dumps({"Data": [trivia(name)]})))


def test_the_hub_forms(pairs, parquet):
    pages = {
        "entity_pages": {"filename": ["a"], "wiki_context": ["In York."]},
        "search_results": {"filename": []},
    }
    row = {"question_id": "t", "question": "Where?", "answer": {"value": "York", "aliases": []}, **pages}
    assert pairs("triviaqa", parquet(row)) == [("In York.", "Where?", ["York"])]

    row = {"relation": "r", "question": "Who made XXX?", "subject": "Up", "context": "Pixar made Up."}
    found = pairs("qa-re", parquet({**row, "answers": ["Pixar"]}, {**row, "answers": []}))
    assert found == [(row["context"], "Who made Up?", ["Pixar"]), (row["context"], "Who made Up?", [])]

    slots = ["who", "did n't", "_", "sing", "_", "_", "_", "?"]
    row = {
        "sentence": "Mia did n't sing",
        "sent_id": "s",
        "predicate_idx": 3,
        "question": slots,
        "answers": ["Mia"],
    }
    assert pairs("qasrl-2015", parquet(row)) == [(row["sentence"], "Who didn't sing?", ["Mia"])]


def test_the_banks_spans_count_tokens_that_hold_spaces(pairs, write):
    judgments = [{"isValid": False}, {"isValid": True, "spans": [[1, 2], [0, 1]]}]
    labels = {
        "a": {"questionString": "Who?", "answerJudgments": judgments},
        "b": {"questionString": "Why?", "answerJudgments": judgments[:1]},
    }
    record = {
        "sentenceId": "TQA:T_1_2",
        "sentenceTokens": ["1\u00a01/2", "cups"],
        "verbEntries": {"1": {"questionLabels": labels}},
    }
    assert answers(pairs("large-qasrl", write("a.jsonl", json.dumps(record)))) == [["cups", "1\u00a01/2"]]


def test_a_2015_answer_that_occurs_twice_is_the_one_nearer_its_verb(write):
    text = "s\t1\nit left and it sank\n4\tsank\t1\nwhat\t_\t_\tsank\t_\t_\t_\t?\tit ### nothing\n"
    *_, context = installed().sources["qasrl-2015"].read(write("a.qa", text))
    assert context.questions[0].answers == [(12, 14)]


CROWD = "qasrl_id,target_idx,question,answer_range,sentence\n"


@pytest.mark.parametrize(
    ("source", "name", "content", "message"),
    [
        (
            "qa-re",
            "a.0",
            "relation\tq\ts\tt\nr,q,s,t\n",
            "line 2: expected relation, question, subject, context",
        ),
        ("qasrl-2015", "a.qa", "s\t1\nMia sang\n1\tsang\t1\n", "line 3: expected WH.*the end of the file"),
        ("qasrl-2015", "a.qa", "s\tone\n", "line 1: expected a number"),
        (
            "qanom",
            "a.csv",
            CROWD + "s,1,Who?,0:3,Mia sang\n",
            "line 2: the tokens 0:3 do not lie in a sentence of 2",
        ),
        ("qanom", "a.csv", CROWD + "s,1,Who?,00:01:00,Mia sang\n", "line 2: expected a range"),
        ("qanom", "a.csv", CROWD + "s,1,Who?,,Mia sang\n", "line 2: a row needs both"),
        (
            "qasrl-gs",
            "a.gold.csv",
            CROWD + "t,1,Who?,0:1,\n",
            "line 2: the sentence 't' is not in .*a.full.csv",
        ),
    ],
)
def test_a_bad_file_is_named_with_its_line_and_cause(pairs, write, source, name, content, message):
    write("sentences/a.full.csv", "qasrl_id,tokens\ns,Mia sang\n")
    with pytest.raises(FileError, match=f"{name}, {message}"):
        pairs(source, write(f"gold/{name}", content))
