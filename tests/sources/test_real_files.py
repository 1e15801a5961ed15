"""The counts are those that the corpora's makers and copiers published."""

import csv
import gzip
import json

import pytest

import quase_harness
from qasrl_core.treebank import unescape

BANK = "qasrl-bank/qasrl-v2"


@pytest.mark.parametrize(
    ("source", "name", "contexts", "questions", "skipped", "others"),
    [
        ("qamr", "qamr/filtered/dev.tsv", 499, 18_908, 0, {"documents": 92, "answers": 18_908 + 37_816}),
        ("qamr", "qamr/filtered/test.tsv", 480, 18_770, 0, {"documents": 73, "answers": 18_770 + 37_540}),
        ("qamr", "qamr/full/dev.tsv", 499, 27_535, 3157, {"documents": 92}),
        (
            "large-qasrl",
            f"{BANK}/orig/dev.jsonl.gz",
            9079,
            38_487,
            0,
            {"documents": 1081, "answers": 113_744},
        ),
        ("large-qasrl", f"{BANK}/expanded/dev.jsonl.gz", 9079, 52_370, 1854, {"predicates": 17_581}),
        ("large-qasrl", f"{BANK}/dense/dev.jsonl.gz", 2614, 33_967, 1617, {"answers": 162_427}),
        ("qa-re", "qa-re/train.very_small.0.gz", 13_701, 16_800, 0, {"unanswerable": 8355, "answers": 8775}),
        ("squad", "squad/dev-v1.1.json", 2067, 10_570, 0, {"documents": 48, "answers": 34_726}),
        ("squad", "squad/train-v1.1.first44.json.gz", 2430, 11_877, 0, {"documents": 44}),
        ("squad", "squad/dev-v2.0.sample.json", 87, 626, 0, {"unanswerable": 333, "answers": 881}),
        ("squad", "squad/mrqa-SQuAD-dev.head.jsonl.gz", 20, 357, 0, {"answers": 1060}),
        ("triviaqa", "triviaqa/qa/wikipedia-train.json", 4, 4, 0, {"evidence pages": 7}),
        ("triviaqa", "triviaqa/qa/wikipedia-dev.json", 2, 2, 0, {"evidence pages": 3}),
        ("qasrl-2015", "qasrl-2015/wiki1.train.qa", 1174, 6414, 4, {"predicates": 2674, "answers": 7570}),
        ("qasrl-2015", "qasrl-2015/wiki1.dev.qa", 392, 2183, 1, {"predicates": 895, "answers": 2576}),
        (
            "qasrl-gs",
            "qasrl-gs/gold/wikinews.dev.gold.csv",
            500,
            3714,
            0,
            {"predicates": 1264, "answers": 4315},
        ),
        ("qasrl-gs", "qasrl-gs/gold/wikipedia.dev.gold.csv", 500, 3474, 0, {"answers": 4523}),
        ("qanom", "qanom/annot.train.csv", 7114, 15_895, 0, {"rows without a question": 14_749}),
        ("qanom", "qanom/annot.dev.csv", 1557, 5577, 0, {"predicates": 4661, "answers": 6925}),
    ],
)
def test_every_question_is_kept_or_skipped(data, source, name, contexts, questions, skipped, others):
    found = quase_harness.inspect(data / name, source=source)
    assert (found["contexts"], found["questions"]) == (contexts, questions - skipped)
    assert sum(found["skipped"].values()) == skipped
    assert {key: (found | found["counts"])[key] for key in others} == others


def text_of(path):
    return (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode()


def plain(tokens):
    return " ".join(map(unescape, tokens)).strip()


def written(source, path):
    """Each question with its answers, read in the simplest way."""
    text = text_of(path)
    if source == "qa-re":
        rows = (line.split("\t") for line in text.rstrip("\n").split("\n"))
        return [(row[1].replace("XXX", row[2]), row[4:]) for row in rows]
    if source == "squad":
        asked = (qa for each in json.loads(text)["data"] for part in each["paragraphs"] for qa in part["qas"])
        return [(qa["question"], [answer["text"] for answer in qa["answers"]]) for qa in asked]
    if source == "large-qasrl":
        return [
            (
                question,
                [
                    plain(line["sentenceTokens"][a:b])
                    for each in label["answerJudgments"]
                    for a, b in each.get("spans", ())
                ],
            )
            for line in map(json.loads, text.rstrip("\n").split("\n"))
            for verb in line["verbEntries"].values()
            for question, label in verb["questionLabels"].items()
        ]
    rows = (row for row in csv.DictReader(text.splitlines()) if row["question"])
    return [
        (row["question"], [plain(each.split(" ")) for each in row["answer"].split("~!~")]) for row in rows
    ]


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("squad", "squad/dev-v1.1.json"),
        ("squad", "squad/train-v1.1.first44.json.gz"),
        ("squad", "squad/dev-v2.0.sample.json"),
        ("qa-re", "qa-re/train.very_small.0.gz"),
        ("large-qasrl", f"{BANK}/orig/dev.jsonl.gz"),
        ("qasrl-gs", "qasrl-gs/gold/wikipedia.dev.gold.csv"),
        ("qanom", "qanom/annot.train.csv"),
    ],
)
def test_every_span_slices_back_to_its_answer(data, pairs, source, name):
    def comparable(questions):
        return sorted(
            (question.strip(), sorted({each.strip() for each in answers})) for question, answers in questions
        )

    found = [(question, answers) for _, question, answers in pairs(source, data / name)]
    assert comparable(found) == comparable(written(source, data / name))


def test_mrqas_inclusive_spans_are_squads_answers(data, pairs):
    original = {}
    for _, question, answers in pairs("squad", data / "squad/dev-v1.1.json"):
        original.setdefault(question, set()).update(answers)
    converted = pairs("squad", data / "squad/mrqa-SQuAD-dev.head.jsonl.gz")
    assert all(set(answers) & original[question] for _, question, answers in converted)


def test_a_trivia_answer_is_one_of_its_names(data, pairs):
    path = data / "triviaqa/qa/wikipedia-train.json"
    for item, (_, _, answers) in zip(
        json.loads(path.read_text())["Data"], pairs("triviaqa", path), strict=True
    ):
        assert answers[0] == item["Answer"]["Value"]
