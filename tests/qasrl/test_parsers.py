import json
from itertools import combinations, product

import numpy as np
import pytest
import torch

import quase_harness
from qasrl_core import BankTemplate, Inflections
from qasrl_core.trees import Tree
from quase_harness import Example, UsageError
from quase_harness.encoding import Encoding
from quase_harness.registry import installed
from quase_tasks.syntax import eisner


def figures(gold, predicted):
    metric = installed().tasks["qasrl"].metric
    return metric.details(metric.total([gold], [predicted]))


def test_the_official_cases(data):
    paths = sorted((data.parent / "scorer-cases/qasrl").glob("*.json"))
    assert paths
    for path in paths:
        found = quase_harness.score(path, task="qasrl")
        assert found["UA"] == pytest.approx(json.loads(path.read_text())["expected"]["UA"], abs=0.0051)
        assert found["score"] == found["UA"]["f1"]


@pytest.mark.parametrize(
    ("question", "same"),
    [
        ("what might someone give to someone", True),
        ("Who did someone give?", False),
        ("What was someone given?", False),
        ("What didn't someone give?", False),
        ("What did someone give something?", False),
        ("What is the gift?", False),
    ],
)
def test_a_label_is_wh_subject_object_voice_and_negation(question, same):
    found = figures([[0, 2, "What did someone give?"]], [[0, 1, question]])
    assert (found["UA"]["tp"], [found["LA"][key] for key in ("tp", "fp", "fn")]) == (
        1,
        [same, not same, not same],
    )


def test_an_untrained_parser_writes_only_grammatical_questions():
    task, words = installed().tasks["qasrl"], "She gave up on running out of time to sing".split()  # noqa: SIM905
    examples = [
        Example([words], given={"verbs": [(1, Inflections("give", "gives", "giving", "gave", "given"))]})
    ] * 50
    torch.manual_seed(0)
    parser = task.build("simple", 16, [], task.settings("simple", "frozen", True)).eval()
    with torch.no_grad():
        for parameter in parser.parameters():
            parameter.normal_()
        parsed = parser.predict(Encoding.of_words(torch.randn(500, 16), [[words]] * 50), examples)
    questions = {question for (verb,) in parsed for _, _, question in verb["answers"]}
    assert len(questions) > 20
    assert all(BankTemplate("gave", words).validate(question) for question in questions)


def test_training_leaves_out_the_sentences_that_are_tested(run, write):
    sample = installed().tasks["qasrl"].sample
    both = write("both.jsonl", sample["train"].read_text() + sample["test"].read_text())
    options = {
        "encoder": "bert",
        "task": "qasrl",
        "tune": "frozen",
        "dev": sample["dev"],
        "test": sample["test"],
    }
    clean, mixed = (run(train=train, set={"task.epochs": 1}, **options) for train in (sample["train"], both))
    assert mixed["score"] == clean["score"]
    assert any("train items whose text is dev or test text" in note for note in mixed["notes"])
    with pytest.raises(UsageError, match="also a test item"):
        run(train=sample["test"], **options)


def test_pretraining_never_sees_the_parsers_own_labels(run):
    own = installed().tasks["qasrl"].sample["train"]
    result = run(source="large-qasrl", source_train=own, task="qasrl", train_size="10%")
    assert result["status"] == "not applicable"
    assert result["qa_data"]["left_out"]["among the task's own labels"] > 500


def is_projective_tree(heads):
    try:
        Tree([], heads, [])
    except ValueError:
        return False
    arcs = [sorted(arc) for arc in enumerate(heads)]
    crossing = any(a < c < b < d or c < a < d < b for (a, b), (c, d) in combinations(arcs, 2))
    return heads.count(-1) == 1 and not crossing


@pytest.mark.parametrize(("words", "k"), list(product([1, 2, 3, 5], [1, 10])))
def test_the_k_best_trees_are_those_of_brute_force(words, k):
    trees = [list(heads) for heads in product(range(-1, words), repeat=words) if is_projective_tree(heads)]
    for seed in range(5):
        scores = np.random.default_rng(seed).normal(size=(words, words + 1)).astype(np.float32)
        totals = [scores[range(words), np.add(heads, 1)].sum() for heads in trees]
        assert eisner.best_trees(scores, k) == [trees[at] for at in np.argsort(totals)[::-1][:k]]


def test_a_long_sentence_is_still_one_tree(monkeypatch):
    monkeypatch.setattr(eisner, "LONGEST", 10)
    (heads,) = eisner.best_trees(np.random.default_rng(0).normal(size=(25, 26)).astype(np.float32), 10)
    assert Tree([], heads, []).heads_of(range(25)) == [heads.index(-1)]
