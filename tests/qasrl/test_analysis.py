import json

import pytest

import qasrl_core
from qasrl_core import QA, Judgment, Predicate, Sentence, bank_record, parse
from qasrl_core.analysis import arguments
from qasrl_core.annotation import each_predicate
from quase_harness import UsageError
from quase_harness.lines import read_lines
from quase_tasks.qasrl_tools import api

TOKENS = ["Mia", "sold", "the", "ferry", "on", "Monday"]
QA_FILE = (
    "s1\t1\nMia sold the ferry -LRB- again -RRB-\n1\tsold\t3\n"
    "who\t_\t_\tsold\tsomething\t_\t_\t?\tmia\n"
    "what\twas n't\t_\tsold\t_\t_\t_\t?\tthe ferry ### -LRB- again\n"
    "why\tdid\tdid\tsell\t_\t_\t_\t?\tno reason\n"
)


@pytest.fixture
def bank(write):
    def bank(name, *pairs):
        qas = [QA(question, [Judgment([span], "ann")]) for question, span in pairs]
        return write(name, json.dumps(bank_record(Sentence("s", TOKENS, [Predicate(1, qas)]))))

    return bank


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_answers_get_spans_and_a_question_outside_the_template_is_named(write, saved):
    (sentence,) = qasrl_core.read(path := write("a.qa", saved(QA_FILE)))
    assert [qa.answers for qa in sentence.predicates[0].qas] == [[(0, 1)], [(2, 4), (4, 6)], []]
    found = api.stats(path)
    assert [found[key] for key in ("sentences", "verbs", "questions", "valid_questions")] == [1, 1, 3, 2]
    assert [each["question"] for each in found["outside_template"]] == ["Why did did sell?"]


def test_overlapping_answers_of_several_judges_count_once():
    qa = QA("Who left?", [Judgment([(0, 3)]), Judgment([(1, 3), (7, 8)]), Judgment([(1, 3)]), Judgment()])
    assert (qa.is_valid, qa.answers) == (True, [(1, 3), (7, 8)])
    assert not QA("Who left?", [Judgment([(0, 1)]), Judgment()]).is_valid


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("qasrl-2015/wiki1.train.qa", [1174, 2674, 6414]),
        ("qasrl-2015/wiki1.dev.qa", [392, 895, 2183]),
        ("qasrl-gs/gold", [1000, 2448, 7188]),
        ("qanom/annot.dev.csv", [1557, 4661, 5577]),
    ],
)
def test_real_questions_render_back_or_are_reported(data, name, counts):
    found = api.stats(data / name)
    assert [found[key] for key in ("sentences", "verbs", "questions")] == counts
    assert len(found["outside_template"]) <= found["questions"] / 100
    reported = {each["question"] for each in found["outside_template"]}
    asked = {qa.question for _, each in each_predicate(qasrl_core.read(data / name)) for qa in each.qas}
    assert all(str(parse(each)).lower() == each.lower() for each in asked - reported)


def test_what_is_written_has_the_banks_own_grammatical_fields(data):
    path, fields = (
        data / "qasrl-bank/qasrl-v2/orig/dev.jsonl.gz",
        ("tense", "isPerfect", "isProgressive", "isNegated", "isPassive"),
    )
    same = []
    for (_, line), sentence in zip(read_lines(path), qasrl_core.read(path), strict=True):
        written = bank_record(sentence)["verbEntries"]
        for key, verb in json.loads(line)["verbEntries"].items():
            assert written[key]["verbInflectedForms"] == verb["verbInflectedForms"]
            for question, label in verb["questionLabels"].items():
                ours = written[key]["questionLabels"][question]
                assert str(parse(question)) == question
                same.append(all(ours[field] == label[field] for field in fields))
    assert len(same) == 38_487
    assert sum(same) / len(same) > 0.998


def test_the_curve_of_three_annotators(bank):
    found = api.agreement(
        bank("a.jsonl", ("Who sold something?", (0, 1)), ("What was sold?", (2, 4))),
        bank(
            "b.jsonl",
            ("What sold?", (0, 1)),
            ("What did someone sell?", (3, 4)),
            ("Why was something sold?", (5, 6)),
        ),
        bank("c.jsonl", ("Who sold?", (0, 1)), ("When was something sold?", (4, 6))),
    )
    assert [row["pairs"] for row in found["curve"]] == pytest.approx([7 / 3, 10 / 3, 4])
    assert [row["agreed"] for row in found["curve"]] == pytest.approx([5 / 3, 2, 2])
    assert found["pairwise_agreement"] == pytest.approx(100 * 8 / 14)
    with pytest.raises(UsageError, match="two annotators"):
        api.agreement(bank("d.jsonl", ("Who sold?", (0, 1))))


PAIRS = [
    ("Who sold something?", (0, 1)),
    ("What was sold?", (3, 4)),
    ("When was something sold?", (5, 6)),
    ("Why was something sold?", (2, 3)),
]
TREE = list(zip(TOKENS, "NNP VBD DT NN IN NNP".split(), "2 0 4 2 2 5".split(), strict=True))  # noqa: SIM905


@pytest.mark.parametrize("heads_only", [True, False])
def test_tables_5_and_6(bank, write, heads_only):
    if heads_only:
        rows = zip(TREE, ["A0", "_", "AM-MOD", "A1", "AM-TMP", "_"], strict=True)
        lines = (
            f"{at} {word} _ _ {tag} _ _ _ {head} _ DEP _ {'Y' if at == 2 else '_'} _ {role}\n"
            for at, ((word, tag, head), role) in enumerate(rows, 1)
        )
        found = api.propbank(write("2009.txt", "".join(lines)), qa=bank("qa.jsonl", *PAIRS))
        assert found["upper_bound"] is None
    else:
        frame = {"predicate": 1, "arguments": [[0, 1, "ARG0"], [2, 4, "ARG1"], [4, 6, "ARGM-TMP"]]}
        lines = (
            f"{at}\t{word}\t_\t_\t{tag}\t_\t{head}\tdep\t_\t_\n"
            for at, (word, tag, head) in enumerate(TREE, 1)
        )
        found = api.propbank(
            write("roles.jsonl", json.dumps({"tokens": TOKENS, "frames": [frame]})),
            qa=bank("qa.jsonl", *PAIRS),
            parses=[write("a.conllu", "".join(lines))],
        )
        assert [found["upper_bound"][measure]["correct"] for measure in ("span", "iou", "token")] == [1, 3, 4]
    assert found["agreement"] == {
        "all": {"precision": 75, "recall": 100},
        "core": {"precision": 100, "recall": 100},
        "adjuncts": {"precision": 50, "recall": 100},
    }
    table = {(role, wh) for role, row in found["wh_by_role"].items() for wh, count in row.items() if count}
    assert (table, found["notes"]) == ({("A0", "who"), ("A1", "what"), ("TMP", "when")}, [])


def test_the_mapping_merges_answers_that_intersect_and_drops_the_irrelevant():
    gold = [(0, 4, "ARG0"), (6, 7, "ARG1")]
    assert arguments.mapped([(0, 2), (1, 4), (4, 5), (6, 9)], gold) == [(0, 4, "ARG0"), (6, 9, "ARG1")]
    found = arguments.scores([(gold, [(0, 2, "ARG0"), (6, 7, "ARG2")])])
    assert [found[measure]["f1"] for measure in ("span", "iou", "token")] == [0, 50, 50]
