import json
import subprocess
import sys

import pytest

from quase_harness.cli import pretrain, run
from quase_harness.request import EncoderRequest, RunRequest

CELL = "run --source qamr --encoder s-quase --task ner"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run --source qmar --encoder s-quase --task ner", "Did you mean 'qamr'?"),
        ("run --source qamr --encoder squase --task ner", "Did you mean 's-quase'?"),
        ("run --source qamr --encoder s-quase --task NER", "Did you mean 'ner'?"),
        (f"{CELL} --corpus wnut", "Did you mean 'wnut17'?"),
        (f"{CELL} --model simpel", "Did you mean 'simple'?"),
        (f"{CELL} --sample --backbone ./bert-base-uncased/", "Did you mean 'bert-base-uncased'?"),
        (f"{CELL} --recipe papr", "'fast' or 'paper'"),
        (f"{CELL} --set task.epoch=3", "Did you mean 'task.epochs'?"),
        (f"{CELL} --set tsak.epochs=3", "Did you mean 'task'?"),
        (f"{CELL} --set task.epochs=many", "task.epochs = 'many'"),
        (f"{CELL} --set task.learning_rate=nan", "finite"),
        (f"{CELL} --set epochs", "section.key=value"),
        (f"{CELL} --train-size 0.1", "such as 10%"),
        (f"{CELL} --train-size 120%", "up to 100%"),
        (f"{CELL} --seeds 0", "greater than 0"),
        (f"{CELL} --device tpu", "no device 'tpu'"),
        (f"{CELL} --train missing.conll", "missing.conll: there is no such file"),
        (f"{CELL} --sample --corpus wnut17", "cannot go with --sample"),
        (f"{CELL} --sample --test-size 1", "needs at least two"),
        ("run --encoder s-quase --task ner", "add --source"),
        ("run --source qamr --encoder bert --task ner", "uses no QA data"),
        ("run --encoder bert --task ner --corpus conll2003", "Sign the agreements"),
        (f"{CELL} --base bert --combine replace", "needs --combine concat"),
        (f"{CELL} --base p-quase", "without QA data"),
        ("predict folder", "either a file or --text"),
        ("predict folder --text Mia --format json", "Did you mean 'jsonl'?"),
        ("predict folder --text Mia", "has no quase.json"),
        ("pretrain --source qamr+sqaud --encoder s-quase", "Did you mean 'squad'?"),
        ("pretrain --source qamr+qamr --encoder s-quase", "one source twice"),
        ("pretrain --source custom --encoder s-quase", "give a file with --source-train"),
        ("pretrain --source newsqa --encoder s-quase", "Accept Microsoft's terms"),
        ("data fetch newsqa", "Accept Microsoft's terms"),
        ("data list sqaud", "Did you mean 'squad'?"),
        ("inspect file.txt", "either --source or --task"),
    ],
)
def test_a_mistake_gets_a_message_and_status_2(harness, command, message):
    done = harness(*command.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_failed_run_has_status_1_and_still_prints_one_document(harness, backbone):
    done = harness(
        *CELL.split(), "--sample", "--backbone", backbone(), "--set", "pretrain.learning_rate=1e30", "--json"
    )
    assert done.exit_code == 1
    assert "finite" in json.loads(done.stdout)["error"]


def test_a_run_prints_both_scores_and_the_gain(harness, backbone):
    arguments = (
        *CELL.split(),
        "--sample",
        "--backbone",
        backbone(),
        "--qa-pairs",
        40,
        "--set",
        "task.epochs=2",
        "--seeds",
        1,
    )
    text, result = harness(*arguments).stdout, json.loads(harness(*arguments, "--json").stdout)
    for figure in (
        result["score"]["mean"],
        result["baseline"]["mean"],
        result["gain"]["low"],
        result["qa"]["f1"],
    ):
        assert f"{figure:.2f}" in text
    assert "test set alone (one seed), given one pre-training run" in text
    assert "synthetic" in text


def test_the_commands_have_an_option_for_each_field_of_their_request():
    assert (
        run.__annotations__.keys() - {"context", "json", "output", "return"} == RunRequest.model_fields.keys()
    )
    assert pretrain.__annotations__.keys() >= EncoderRequest.model_fields.keys()


@pytest.mark.parametrize("arguments", [["--help"], ["run", "--help"], ["list"]])
def test_help_and_list_import_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "quase_harness", *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    modules = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "typer" in modules
    assert not modules & {"torch", "transformers", "datasets", "evaluate"}


def test_a_command_that_has_loaded_a_model_class_ends_quietly():
    program = "from transformers import BertModel; from quase_harness.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", program, "--help"], capture_output=True, text=True, check=True
    )
    assert done.stderr == ""


def test_a_label_is_shown_as_text(harness, write):
    tags = [["B-[bold]x[/red]"]]
    done = harness("score", "--task", "ner", write("s.json", json.dumps({"gold": tags, "predicted": tags})))
    assert "[bold]x[/red]" in done.stdout


@pytest.mark.parametrize(
    ("task", "content", "message"),
    [
        ("ner", '{\n"gold": [,', "line 2: this is not valid JSON"),
        ("ner", "[]", 'lists "gold" and "predicted"'),
        ("ner", '{"gold": [["O"]], "predicted": []}', "1 gold entries and 0 predicted"),
        (
            "ner",
            '{"gold": [["O"]], "predicted": [["O", "O"]]}',
            "entry 0 (counted from 0): there are 1 gold tags",
        ),
        ("ner", '{"gold": [["O"]], "predicted": [["PER"]]}', "'PER' is not a tag"),
        ("srl", '{"gold": [[[2, 1, "ARG0"]]], "predicted": [[]]}', "is not a span"),
        ("te", '{"gold": [0], "predicted": [0]}', "name of a label"),
    ],
)
def test_a_bad_score_file_is_named_with_its_cause(harness, write, task, content, message):
    done = harness("score", "--task", task, write("scores.json", content))
    assert done.exit_code == 2
    assert "scores.json" in done.stderr
    assert message in done.stderr
