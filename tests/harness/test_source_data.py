"""Which QA pairs pre-training gets: unions, budgets, dev sets, and what is left out."""

import json
import shutil

import pytest

import quase_harness
from quase_harness import UsageError, tables
from quase_harness.registry import installed

SOURCES = {source.name: source for source in installed().sources}


@pytest.fixture
def pretrain(backbone):
    def pretrain(source, encoder="s-quase", **options):
        options = {"sample": True, "qa_pairs": 40, "device": "cpu", **options}
        return quase_harness.pretrain(
            source=source, encoder=encoder, backbone=backbone(), epochs=1, **options
        )

    return pretrain


def stored(home, kind):
    return [list(tables.contexts(path.parent)) for path in home.glob(f"steps/{kind}/*/table.arrow")]


@pytest.mark.parametrize("encoder", ["s-quase", "p-quase"])
@pytest.mark.parametrize("source", SOURCES)
def test_every_sample_pretrains_both_encoders(pretrain, source, encoder):
    result = pretrain(source, encoder, qa_dev_pairs=30)
    assert 0 < result["qa_data"]["pairs"] <= 40
    assert 0 < result["qa"]["questions"] <= 30


def test_a_union_is_shuffled_whole_and_the_same_in_either_order(pretrain, home):
    sizes = [pretrain(source)["qa_data"]["available"] for source in ("qamr", "squad")]
    result = pretrain("qamr+squad")
    assert result["qa_data"]["available"] == sum(sizes)
    assert sum(each["questions"] for each in result["qa"]["by_source"].values()) == result["qa"]["questions"]
    assert [file["source"] for file in result["files"].values()] == ["qamr", "squad"] * 2
    (union,) = stored(home, "union")
    from_squad = [context.document.startswith("squad") for context in union]
    assert sorted(from_squad) != from_squad
    assert pretrain("squad + qamr")["model"] == result["model"]


def test_in_a_union_each_file_goes_to_its_source(pretrain):
    mine, dev = SOURCES["custom"].sample["train"], SOURCES["qamr"].sample["dev"]
    files = pretrain("qamr+custom", source_train=[mine, f"qamr={dev}"])["files"]
    assert (files["source_train"]["path"], files["source_train_2"]["path"]) == (str(mine), str(dev))
    assert pretrain("qamr+custom", source_train={"custom": mine, "qamr": dev})["files"] == files
    with pytest.raises(UsageError, match="NAME is one of qamr, squad"):
        pretrain("qamr+squad", source_train=dev)


def test_a_budget_is_filled_with_whole_contexts(pretrain, home):
    assert 98 <= pretrain("qamr", qa_pairs=100)["qa_data"]["pairs"] <= 100
    everything = [context for table in stored(home, "read") for context in table]
    assert all(context in everything for table in stored(home, "select-pairs") for context in table)


@pytest.mark.parametrize("source", ["custom", "large-qasrl", "qa-re"])
def test_a_missing_dev_set_is_cut_by_document(pretrain, home, source):
    assert any("by document" in note for note in pretrain(source)["notes"])
    first, second = ({context.document for context in table} for table in stored(home, "cut"))
    assert not first & second
    assert first | second == {context.document for context in stored(home, "read")[0]}


def test_without_documents_a_context_stays_on_one_side(pretrain, home, write):
    rows = "".join(f"Mia sang {n % 20} songs,Who{n}?,Mia\n" for n in range(100))
    pretrain("custom", source_train=write("a.csv", f"context,question,answer\n{rows}"))
    assert sorted([len(context.questions) for context in table] for table in stored(home, "cut")) == [
        [5] * 2,
        [5] * 18,
    ]


def test_a_dev_file_that_is_trained_on_is_not_the_dev_set_too(pretrain):
    result = pretrain("qamr", source_train=SOURCES["qamr"].sample["dev"])
    assert list(result["files"]) == ["source_train"]
    assert result["qa"]["questions"]


def test_a_file_of_several_splits_trains_on_its_training_part_alone(pretrain, write):
    content = json.loads(SOURCES["newsqa"].sample["train"].read_text())
    content["data"][-1]["type"] = "test"
    result = pretrain("newsqa", source_train=write("all.json", json.dumps(content)), qa_pairs=None)
    assert result["qa_data"]["contexts"] == sum(story["type"] == "train" for story in content["data"]) == 13
    assert result["qa"]["questions"] == sum(len(story["questions"]) - 1 for story in content["data"][:2])
    assert "Left out 13 QA pairs that are unanswerable." in result["notes"]


def test_a_source_with_no_answers_is_refused(pretrain, write):
    with pytest.raises(UsageError, match="has an answer"):
        pretrain("custom", source_train=write("a.csv", "context,question,answer\na,Who?,\nb,Who?,\n"))


def test_the_paper_recipe_has_its_own_schedule_for_paragraphs(pretrain):
    def settings(source, **options):
        files = {f"source_{split}": path for split, path in SOURCES[source].sample.items()}
        return pretrain(source, recipe="paper", sample=False, **files, **options)["settings"]["pretrain"]

    assert (settings("qamr")["max_length"], settings("squad")["max_length"]) == (128, 384)
    assert settings("squad", set={"pretrain.max_length": 64})["max_length"] == 64


def test_one_byte_of_evidence_trains_again(pretrain, tmp_path):
    folder = shutil.copytree(SOURCES["triviaqa"].sample["train"].parents[1], tmp_path / "trivia")
    options = {"source_train": folder / "qa/wikipedia-train.json", "qa_pairs": None}
    before = pretrain("triviaqa", **options)["model"]
    assert pretrain("triviaqa", **options)["model"] == before
    page = folder / "evidence/wikipedia/triviaqa-0.txt"
    page.write_text(page.read_text().replace(".", "!", 1))
    assert pretrain("triviaqa", **options)["model"] != before


def test_one_source_of_a_union_can_have_its_own_budget(pretrain):
    whole = pretrain("qamr")["qa_data"]["available"]
    assert pretrain("qamr+qa-re", source_pairs={"qa-re": 7})["qa_data"]["available"] == whole + 7
    for wrong, cause in (("qa-re=many", "one number"), ("7", "whose budget"), ("squad=7", "whose budget")):
        with pytest.raises(UsageError, match=cause):
            pretrain("qamr+qa-re", source_pairs=wrong)


def test_asking_another_sources_questions_changes_no_training(pretrain, home):
    alone, both = pretrain("qamr"), pretrain("qamr", also_ask="squad")
    assert len(list(home.glob("steps/encoder/*/"))) == 1
    assert (both["qa"]["f1"], list(both["qa"]["by_source"])) == (alone["qa"]["f1"], ["qamr", "squad"])
    scored = quase_harness.score(both["qa_predictions"]["squad"], task="mrc")
    assert scored["score"] == pytest.approx(both["qa"]["by_source"]["squad"]["f1"])
