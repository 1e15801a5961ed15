import json
import re

import pytest

import quase_harness
from qasrl_core import Template
from quase_harness.registry import installed

SAMPLE = installed().tasks["qasrl"].sample
TREES = [f"--parses={installed().tasks['syntax'].sample[split]}" for split in ("train", "dev")]


@pytest.fixture(scope="module")
def models(backbone, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HARNESS_HOME", str(tmp_path_factory.mktemp("home")))
        options = {"encoder": "bert", "backbone": backbone(), "sample": True, "seeds": 1, "precision": "fp32"}
        return {
            task: quase_harness.run(
                task=task, tune="frozen", test_size=20, set={"task.epochs": 6}, **options
            )["model"]
            for task in ("qasrl", "syntax")
        }


@pytest.fixture
def qasrl(harness):
    """The command's document, once it has also been shown."""

    def qasrl(*arguments, shown=True):
        if shown:
            assert harness("qasrl", *arguments).exit_code == 0
        return json.loads(harness("qasrl", *arguments, "--json").stdout)

    return qasrl


def test_help_names_the_command(harness):
    assert "qasrl" in harness("--help").stdout
    assert "agreement" in harness("qasrl", "--help").stdout


def test_parsed_text_is_shown_and_a_parsed_file_is_a_source(harness, qasrl, models, write, tmp_path):
    given = write(
        "given.jsonl", json.dumps({"tokens": ["The", "union", "hired", "Mia", "."], "predicates": [2]})
    )
    shown = harness("qasrl", "parse", given, "--parser", models["qasrl"]).stdout
    assert re.search(r"\n  hired\n    Wh.* hired .*\?  The union\n", shown), shown
    output = tmp_path / "parsed.jsonl.gz"
    qasrl("parse", given, "--parser", models["qasrl"], "--output", output, shown=False)
    counted = qasrl("stats", output)
    assert counted["in_template"]["bank"] == counted["questions"] == shown.count("?")
    assert quase_harness.inspect(output, source="large-qasrl")["questions"] == counted["questions"]


@pytest.mark.parametrize("own_trees", [True, False])
def test_the_answer_classifier_beats_a_random_child(qasrl, models, own_trees):
    trees = [f"--syntax={models['syntax']}"] if own_trees else TREES
    accuracy = qasrl("answer", "--sample", *trees, shown=not own_trees)["accuracy"]
    assert 10 < accuracy["random_child"] < 50 < 80 < accuracy["classifier"]


def test_a_neural_encoder_is_scored_on_the_same_questions(qasrl, backbone):
    found = qasrl("answer", "--sample", "--neural", "--backbone", backbone(), *TREES, shown=False)
    assert 0 < found["accuracy"]["neural"] <= 100


def test_generated_questions_lie_in_the_template(qasrl):
    found = qasrl("generate", "--sample", "-k", 5, *TREES)
    assert found["precision_at"]["1"] > 90 > found["precision_at"]["5"]
    tokens = {
        each["sentenceId"]: each["sentenceTokens"]
        for each in map(json.loads, SAMPLE["dev"].read_text().splitlines())
    }
    for each in found["generated"]:
        words = tokens[each["sentence"]]
        assert len([Template(words[each["verb"]], words).validate(one) for one in each["questions"]]) == 5


def test_the_parsers_questions_are_said_to_be_model_labelled(qasrl, models):
    found = qasrl("propbank", "--sample", "--parser", models["qasrl"], *TREES)
    assert found["agreement"]["core"]["precision"] > 60
    assert "model-labelled" in found["notes"][0]


@pytest.mark.parametrize("method", ["detector-classifier", "rules-em", "codl"])
def test_each_method_learns_roles(qasrl, models, method):
    arguments = ("srl", "--sample", "--method", method, "--parser", models["qasrl"])
    scores = qasrl(*arguments, shown=method == "detector-classifier")["scores"]
    assert len(scores) == 2
    assert all(20 < each["span"]["f1"] <= each["iou"]["f1"] for each in scores.values())


def test_mistakes_get_a_message(harness, models, write):
    for arguments, message in [
        (["parse"], "either a file or --text"),
        (["parse", "missing.txt"], "no such file"),
        (["parse", "--text", "Mia left.", "--parser", models["syntax"]], "not a model of the task 'qasrl'"),
        (["srl", "--method", "rules"], "Did you mean 'rules-em'"),
        (["answer", "--sample", TREES[0]], "have no parse with the same tokens"),
        (
            ["stats", write("a.csv", "qasrl_id,verb_idx,question,answer_range\ns,0,Who left?,0:1")],
            "X.full.csv",
        ),
        (["stats", write("empty.qa", "")], "no sentence"),
    ]:
        done = harness("qasrl", *arguments)
        assert (done.exit_code, message in done.stderr) == (2, True), done.stderr
