import json

import pytest

import quase_harness
from quase_harness.answers import AnswerF1
from quase_harness.registry import installed


def figures(task, gold, predicted):
    metric = installed().tasks[task].metric
    return metric.details(metric.total([gold], [predicted]))


def assert_matches(found, expected):
    if "excess" in expected:
        found = {
            **found,
            "excess": found["predicted"] - found["correct"],
            "missed": found["gold"] - found["correct"],
        }
    wanted = {key: value for key, value in expected.items() if not isinstance(value, dict)}
    assert {key: found[key] for key in wanted} == pytest.approx(wanted, abs=0.0051)


@pytest.mark.parametrize("task", ["ner", "srl"])
def test_the_official_scorers_cases(data, task):
    paths = sorted((data.parent / "scorer-cases" / task).glob("*.json"))
    assert paths
    for path in paths:
        expected, found = json.loads(path.read_text())["expected"], quase_harness.score(path, task=task)
        assert found["score"] == found["f1"]
        assert_matches(found, expected)
        assert found["per_label"].keys() == expected["per_label"].keys()
        for label, row in expected["per_label"].items():
            assert_matches(found["per_label"][label], row)


@pytest.mark.parametrize("name", ["squad11-normalisation", "squad11-empty-answers"])
def test_the_official_squad_cases(data, name):
    case, metric = json.loads((data.parent / f"scorer-cases/mrc/{name}.json").read_text()), AnswerF1()
    found = metric.details(metric.total(case["gold"], case["predicted"]))
    assert {"exact_match": found["em"], "f1": found["f1"]} == pytest.approx(case["expected"])


def test_adjacent_entities_are_not_merged():
    found = figures("ner", ["B", "E", "B", "E"], ["B", "I", "I", "E"])
    assert (found["gold"], found["predicted"], found["f1"]) == (2, 1, 0)
    assert "conlleval" in found["ill_formed_tags"]


def test_a_continued_argument_counts_once_and_only_whole():
    gold = [[0, 1, "A0"], [2, 3, "A1"], [5, 6, "C-A1"]]
    assert figures("srl", gold, gold[:2])["f1"] == 50
    assert figures("srl", [[0, 1, "A0"]], [[0, 1, "C-A0"]])["f1"] == 100
