import json

import pytest

import quase_harness
from quase_harness.registry import installed
from quase_tasks.shared import raw_text

TEXT = "Mia didn't leave. The <e1>pilot</e1> sold the <e2>ferry</e2>."


@pytest.fixture
def model(run):
    return lambda task, **options: run(encoder="bert", task=task, tune="frozen", test_size=5, **options)[
        "model"
    ]


@pytest.mark.parametrize("name", [task.name for task in installed().tasks])
def test_raw_text_gives_files_that_the_task_reads_and_predicts_alike(harness, model, write, tmp_path, name):
    folder, second = model(name, train_size=20), ["--question", "Who left?"] * (name in ("te", "mrc"))
    records = json.loads(harness("predict", folder, "--text", TEXT, *second, "--json").stdout)["predictions"]
    assert len(records) == (2 if name in ("ner", "srl", "sdp", "qasrl", "syntax") else 1)
    usual = harness("predict", folder, "--text", TEXT, *second).stdout
    assert harness("predict", folder, write("raw.txt", f"\ufeff{TEXT}\r\n"), *second).stdout == usual

    harness("predict", folder, "--text", TEXT, *second, "--output", tmp_path / "out.jsonl")
    for path in (write("usual.txt", usual), tmp_path / "out.jsonl"):
        assert quase_harness.inspect(path, task=name)["items"] == len(records)
        assert json.loads(json.dumps(quase_harness.predict(folder, path)["predictions"])) == records

    test = installed().tasks[name].sample["test"]
    assert (
        len(quase_harness.predict(folder, test)["predictions"])
        == quase_harness.inspect(test, task=name)["items"]
    )


@pytest.mark.parametrize("name", ["ner", "srl", "sdp", "coref"])
def test_every_word_of_a_long_text_is_read(model, name):
    (record,) = quase_harness.predict(model(name, train_size=5), text="the old ferry , " * 150)["predictions"]
    assert len(record.get("tokens") or record["sentences"][0]) == 600
    if name == "sdp":
        assert {dependent for _, dependent, _ in record["edges"]} == set(range(600))


def test_a_file_that_breaks_later_is_refused_and_nothing_is_written(harness, model, write, tmp_path):
    folder, path = model("ner", train_size=5), write("a.txt", "Mia\tB-person\n\nleft\n")
    done = harness("predict", folder, path, "--output", tmp_path / "out.txt")
    assert (done.exit_code, "line 3" in done.stderr, (tmp_path / "out.txt").exists()) == (2, True, False)
    assert "exists" in harness("predict", folder, path, "--output", path).stderr


def test_an_encoder_answers_a_question_or_a_table_of_them(harness, run, write):
    folder = run(train_size=5)["encoder_model"]
    answer = harness("predict", folder, "--text", "Mia left", "--question", "Who left?").stdout.strip()
    assert answer
    assert answer in "Mia left"
    found = quase_harness.predict(folder, write("q.csv", "Context;Question\nMia left;Who left?\n"))
    assert found["predictions"] == [{"context": "Mia left", "question": "Who left?", "answer": answer}]
    assert "add --question" in harness("predict", folder, "--text", "Mia left").stderr


def test_raw_text_is_cut_as_the_corpora_cut_it():
    text = "Dr. Ana's ferry didn't cost 3.5m in the U.S. today. "
    text += '"Go!" @mia said, see http://a.b/c. #oslo\nwell-known'
    assert [" ".join(words) for words in raw_text.sentences(text)] == [
        "Dr. Ana 's ferry did n't cost 3.5 m in the U.S. today .",
        '" Go ! "',
        "@mia said , see http://a.b/c .",
        "#oslo",
        "well-known",
    ]
