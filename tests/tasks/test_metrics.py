import json
import socket

import pytest

import quase_harness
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


def cases(data, task):
    paths = sorted((data.parent / "scorer-cases" / task).glob("*.json"))
    assert paths
    return [
        (json.loads(path.read_text())["expected"], quase_harness.score(path, task=task)) for path in paths
    ]


def test_the_official_squad_cases(data):
    for expected, found in cases(data, "mrc"):
        version_1 = {"exact_match": found["em"], "f1": found["f1"]}
        assert (version_1 if "exact_match" in expected else found["squad_2"]) == pytest.approx(expected)
        assert found["score"] == pytest.approx(expected["f1"])


def test_the_official_relation_cases(data):
    for expected, found in cases(data, "re"):
        assert found["score"] == pytest.approx(expected["official_macro_f1"], abs=0.0051)
        for part in ("macro", "micro"):
            assert_matches(found[part], expected[part])
        del expected["per_label"]["Other"]
        assert found["per_label"].keys() == expected["per_label"].keys()
        for label, row in expected["per_label"].items():
            row["predicted"] += row.pop("wrong_direction")
            assert_matches(found["per_label"][label], row)


def test_the_official_coreference_cases(data):
    for expected, found in cases(data, "coref"):  # its scorer cuts figures off
        assert found["score"] == pytest.approx(expected.pop("mean_of_printed_f1"), abs=0.01)
        for measure, row in expected.items():
            assert found[measure] == pytest.approx(row, abs=0.01)


def test_the_official_graph_cases(data):
    for expected, found in cases(data, "sdp"):
        if "ELAS" in expected:
            assert found["score"] == pytest.approx(expected["ELAS"]["f1"], abs=0.0051)
            assert_matches(found["labelled_with_tops"], expected["ELAS"])
            assert_matches(found["universal_with_tops"], expected["EULAS"])
            continue
        assert found["score"] == pytest.approx(expected["with_tops"]["LF"], abs=1e-4)
        for scope, row in expected.items():
            for view in ("labelled", "unlabelled"):
                names = {"precision": "P", "recall": "R", "f1": "F", "exact_match": "M"}
                wanted = {name: row[view[0].upper() + letter] or 0 for name, letter in names.items()}
                assert_matches(found[f"{view}_{scope}"], {**wanted, "correct": row[f"correct_{view}"]})


def test_singletons_count_on_both_sides():
    clusters = [[[0, 1], [1, 2]], [[2, 3]]]
    found = figures("coref", clusters, clusters)
    assert (found["ceafe"]["f1"], found["singletons"]) == (100, "kept on both sides")


def test_a_reversed_relation_and_a_right_other_earn_nothing():
    metric = installed().tasks["re"].metric
    assert metric.score(metric.total(["Cause-Effect(e1,e2)", "Other"], ["Cause-Effect(e2,e1)", "Other"])) == 0


@pytest.mark.parametrize("name", [task.name for task in installed().tasks])
def test_a_metric_loads_as_an_evaluate_module_with_no_network(name, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a connection was tried"))
    task, module = installed().tasks[name], quase_harness.load_metric(name)
    examples = (each for each in task.read(task.sample["dev"]) if isinstance(each, quase_harness.Example))
    gold = [entry for each in examples for entry in task.entries(each.target)]
    predicted = [each[0] for each in gold] if name == "mrc" else gold
    module.add(prediction=predicted[0], reference=gold[0])
    assert module.compute(predictions=predicted[1:], references=gold[1:])["score"] == pytest.approx(100)


def test_adjacent_entities_are_not_merged():
    found = figures("ner", ["B", "E", "B", "E"], ["B", "I", "I", "E"])
    assert (found["gold"], found["predicted"], found["f1"]) == (2, 1, 0)
    assert "conlleval" in found["ill_formed_tags"]


def test_a_continued_argument_counts_once_and_only_whole():
    gold = [[0, 1, "A0"], [2, 3, "A1"], [5, 6, "C-A1"]]
    assert figures("srl", gold, gold[:2])["f1"] == 50
    assert figures("srl", [[0, 1, "A0"]], [[0, 1, "C-A0"]])["f1"] == 100
