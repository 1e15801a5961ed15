"""Whole cells on the sample, with tiny backbones."""

import json
import shutil
import socket
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

import quase_harness
from devices import on_a_gpu
from quase_harness import Example, RunError, UsageError, tables
from quase_harness.data import Context
from quase_harness.registry import installed
from quase_harness.steps import fitting
from quase_harness.training import Trainer


def predictions(result, arm="score"):
    return json.loads(Path(result[arm]["predictions"][0]).read_text())


def conll(*sentences):
    return "".join("".join(f"{word}\t{tag}\n" for word, tag in sentence) + "\n" for sentence in sentences)


def test_a_run_has_both_arms_a_gain_and_its_origin_with_no_network(run, monkeypatch, home):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a connection was tried"))
    result = run(seeds=2, set={"task.epochs": 25})
    score, baseline, gain = result["score"], result["baseline"], result["gain"]
    assert all(20 < each < 100 for each in score["runs"] + baseline["runs"])
    assert gain["low"] < gain["mean"] == pytest.approx(score["mean"] - baseline["mean"])
    assert (gain["verdict"] == "no clear effect") == (gain["low"] <= 0 <= gain["high"])
    assert gain["resampled_units"] == 30  # documents
    assert 0 <= result["qa"]["em"] <= result["qa"]["f1"] <= 100
    assert result["sample"]
    assert "synthetic, model-labelled" in result["notes"][0]
    assert set(result["files"]) == {"source_train", "source_dev", "train", "dev", "test"}
    assert quase_harness.score(score["predictions"][1], task="ner")["score"] == score["runs"][1]
    (stored,) = home.glob("steps/result/*/result.json")
    assert json.loads(stored.read_text()) == result
    suffixes = {path.suffix for path in home.rglob("*.*")}
    assert suffixes <= {".json", ".safetensors", ".arrow", ".lock", ".md"}


def test_testing_on_the_dev_data_is_pointed_out(run):
    notes = run(encoder="bert", test=installed().tasks["ner"].sample["dev"])["notes"]
    assert any("also the dev data" in note for note in notes)


def test_an_encoder_without_qa_data_has_no_baseline(run):
    assert not run(encoder="bert").keys() & {"baseline", "gain", "qa"}


@pytest.mark.parametrize(
    "options",
    [
        {"task": "ner", "encoder": "p-quase", "set": {"features.layers": "learned"}},
        {"task": "srl", "recipe": "paper", "combine": "concat", "set": {"features.layers": "learned"}},
        {"task": "srl", "tune": "finetune"},
        {"task": "te", "encoder": "p-quase"},
        {"task": "te", "encoder": "p-quase", "combine": "concat"},
        {"task": "te", "tune": "frozen"},
        {"task": "sdp", "model": "strong"},
        {"task": "coref", "tune": "finetune"},
        {"task": "mrc", "encoder": "p-quase"},
    ],
    ids=str,
)
def test_the_model_folder_repeats_its_predictions_without_the_store(run, home, tmp_path, options):
    result = run(**options, train_size=60)
    expected, task = predictions(result)["predicted"], installed().tasks[options["task"]]
    folder = shutil.copytree(result["model"], tmp_path / "taken")
    shutil.rmtree(home)
    found = quase_harness.load(folder, device="cpu", precision="fp32").predict(
        [each for each in task.read(task.sample["test"]) if isinstance(each, Example)]
    )
    assert json.loads(json.dumps([entry for each in found for entry in task.entries(each)])) == expected


@pytest.mark.parametrize("tune", ["frozen", "finetune"])
def test_the_encoder_changes_only_under_finetune(run, tune):
    result = run(task="te", encoder="p-quase", tune=tune, train_size=30)
    before, after = (
        quase_harness.load(folder).encode([("Mia left",)]).vectors
        for folder in (result["encoder_model"], Path(result["model"], "encoder-0"))
    )
    assert torch.equal(before, after) == (tune == "frozen")


def test_the_arms_share_subset_batches_width_and_first_weights_and_seeds_do_not(run, monkeypatch):
    starts, subsets, train, draw = [], [], Trainer.train, fitting._draw

    def spy_on_training(self):
        if self.dev_score:
            starts.append(
                (self._batches(0), [each.tolist() for each in self.model.parameters()], self.schedule)
            )
        return train(self)

    def spy_on_drawing(subset, runtime, seed=0):
        items = draw(subset, runtime, seed)
        subsets.extend([items.rows] if seed else [])
        return items

    monkeypatch.setattr(Trainer, "train", spy_on_training)
    monkeypatch.setattr(fitting, "_draw", spy_on_drawing)
    result = run(seeds=2, train_size="25%", combine="concat", set={"task.epochs": 1})
    assert starts[:2] == starts[2:]
    assert subsets[:2] == subsets[2:]
    assert subsets[0] != subsets[1]
    assert len(subsets[0]) == result["sizes"]["train"]
    assert quase_harness.load(result["model"]).design.shapes == [[32], [32]]


def test_s_quase_stands_beside_a_base_with_another_tokenizer(run, backbone):
    result = run(base=backbone("roberta"), set={"task.epochs": 15})
    assert (result["combine"], result["base"]) == ("concat", str(backbone("roberta")))
    assert min(result["score"]["mean"], result["baseline"]["mean"]) > 20
    kinds = [
        json.loads(Path(result["model"], f"encoder-{n}/config.json").read_text())["model_type"]
        for n in (0, 1)
    ]
    assert kinds == ["roberta", "bert"]


def test_a_large_split_is_encoded_only_where_it_is_used(run, home):
    options = {"encoder": "bert", "train_size": 20, "test_size": 20, "seeds": 2}
    part = run(**options, set={"features.whole_split_words": 0})
    rows = [len(load_file(path)["rows"]) for path in home.glob("steps/features/*/*.safetensors")]
    assert sorted(rows)[:3] == [20, 20, 20]  # the test items, and each seed's
    assert predictions(part) == predictions(run(**options))
    more = run(**{**options, "seeds": 3}, set={"features.whole_split_words": 0})
    assert more["score"]["predictions"][:2] == part["score"]["predictions"]


def test_live_features_give_what_stored_ones_give(run, home):
    live = run(encoder="bert", set={"features.disk_cap_gb": 0})
    assert not list(home.glob("steps/features/*/*.safetensors"))
    assert predictions(live) == predictions(run(encoder="bert"))


@pytest.mark.parametrize(("train", "dev"), [(20, 100), (120, 120), (None, 1000)])
def test_the_dev_set_shrinks_with_the_training_set(run, train, dev):
    large = installed().tasks["ner"].sample["test"]
    sizes = run(encoder="bert", dev=large, train_size=train, set={"task.epochs": 1})["sizes"]
    assert sizes["dev"] == min(dev, sizes["test"])


def test_dev_and_test_are_cut_from_the_users_corpus_by_document(run, home):
    result = run(encoder="bert", train=installed().tasks["ner"].sample["train"])
    documents = [
        set(tables.open_table(path.parent)["document"]) for path in home.glob("steps/cut/*/step.json")
    ]
    assert len(documents) == 3
    assert sum(map(len, documents)) == len(set.union(*documents)) == 40
    assert result["corpus"] == "custom"
    assert set(result["files"]) == {"train"}


def test_hard_sentences_get_a_prediction_for_every_word(run, write):
    test = conll(
        [("Ana", "B-person"), ("\u200b", "O"), ("left", "O"), ("Oslo", "B-location")],
        [("the", "O")] * 599 + [("Norby", "B-MISC")],
        [("the", "O")] * 3000,
    )
    result = run(test=write("test.conll", test))
    saved = predictions(result)
    assert [len(tags) for tags in saved["predicted"]] == [4, 600, 3000]
    assert saved["gold"][0][3] == "B-location"
    missed = quase_harness.score(result["score"]["predictions"][0], task="ner")["per_label"]["MISC"]
    assert (missed["gold"], missed["correct"]) == (1, 0)
    assert any("never seen" in note and "MISC" in note for note in result["notes"])


def test_qa_pairs_on_the_tasks_test_text_are_left_out(run, write):
    sentences = (
        installed().sources["qamr"].sample["train"].with_name("wiki-sentences.tsv").read_text().splitlines()
    )
    tagged = [[(word, "O") for word in line.split("\t")[1].upper().split()] for line in sentences]
    clean = run(qa_pairs=None, set={"pretrain.epochs": 1})["qa_data"]
    some = run(qa_pairs=None, set={"pretrain.epochs": 1}, test=write("some.conll", conll(*tagged[:2])))[
        "qa_data"
    ]
    assert some["left_out"]["on the task's dev or test text"] >= 7
    assert some["pairs"] + sum(some["left_out"].values()) == clean["pairs"] + sum(clean["left_out"].values())

    result = run(test=write("all.conll", conll(*tagged)))
    assert result["status"] == "not applicable"
    assert "score" not in result


def test_tasks_that_hold_each_other_out_share_one_encoder(run, write, home, backbone):
    task = installed().tasks["re"]
    tested = next(each for each in task.read(task.sample["test"]) if isinstance(each, Example))
    texts = [" ".join(tested.texts[0]), *(f"Nobody counted sheep number {each} ." for each in range(20))]
    rows = [{"context": text, "question": "What?", "answer": text.split()[0]} for text in texts]
    file = write("mine.jsonl", "\n".join(map(json.dumps, rows)))
    dev = write("dev.jsonl", json.dumps({"context": "Ana sang .", "question": "Who?", "answer": "Ana"}))
    qa = {"source": "custom", "source_train": file, "source_dev": dev, "qa_pairs": None}
    own = write("own.conll", "Zed B-person\nflew O\n\nOla B-person\nswam O\n")
    ner = {"dev": own, "test": own}  # the samples of all tasks have the same sentences

    both = [run(hold_out="srl, re", **each, **qa) for each in (ner, {"task": "re"})]
    alike = {"backbone": backbone(), "sample": True, "device": "cpu", "precision": "fp32"}
    quase_harness.pretrain(encoder="s-quase", hold_out=["re", "srl"], **alike, **qa)
    assert [each["qa_data"]["left_out"] for each in both] == [{"on the task's dev or test text": 1}] * 2
    assert len(list(home.glob("steps/encoder/*/"))) == 2  # and the baseline
    assert run(**ner, **qa)["qa_data"]["pairs"] == 21
    with pytest.raises(UsageError, match="nre"):
        run(hold_out="nre")


def test_qa_pairs_that_are_the_tasks_own_examples_are_left_out(run, write):
    source = installed().sources["qamr"]
    records = source.read(source.sample["train"], source.sample["train"].with_name("wiki-sentences.tsv"))
    context = next(record for record in records if isinstance(record, Context))
    task = installed().tasks["te"].sample
    train = task["train"].read_text() + f"{context.text}\t{context.questions[0].text}\tneutral\n"
    result = run(
        task="te", train=write("train.tsv", train), dev=task["dev"], test=task["test"], train_size=10
    )
    assert result["qa_data"]["left_out"]["among the task's own labels"] == 1


def test_a_qa_score_is_never_taken_on_training_contexts(run):
    result = run(
        source_dev=installed().sources["qamr"].sample["train"], qa_pairs=None, set={"pretrain.epochs": 1}
    )
    assert result["qa"] is None
    assert any("dev contexts that were trained on" in note for note in result["notes"])


@pytest.mark.parametrize("key", ["pretrain.learning_rate", "task.learning_rate"])
def test_a_loss_that_is_not_finite_fails_the_run_and_stores_no_score(run, home, key):
    with pytest.raises(RunError, match="finite"):
        run(set={key: 1e30})
    assert not list(home.glob("steps/predict/*/predictions.json")) + list(home.glob("steps/result/*"))


def test_running_out_of_memory_names_the_setting_to_lower(run, monkeypatch):
    def exhausted(*_):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(Trainer, "_step", exhausted)
    with pytest.raises(RunError, match=r"pretrain\.batch_pairs"):
        run()


def test_a_pretrained_encoder_answers_and_serves_as_a_backbone(run, backbone, tmp_path):
    options = {"source": "qamr", "encoder": "s-quase", "sample": True, "backbone": backbone(), "qa_pairs": 60}
    result = quase_harness.pretrain(**options, epochs=1, output=tmp_path / "mine")
    assert result["pairs_per_second"] > 0
    assert quase_harness.load(result["model"]).answer("Who left?", "Mia") in (
        "M",
        "Mi",
        "Mia",
        "i",
        "ia",
        "a",
    )
    assert run(encoder="bert", backbone=result["model"])["backbone"]["name"] == result["model"]
    with pytest.raises(UsageError, match="new or empty folder"):
        quase_harness.pretrain(**options, output=tmp_path / "mine")


def test_a_folder_of_a_later_format_is_refused(write):
    with pytest.raises(UsageError, match="Upgrade"):
        quase_harness.load(write("later/quase.json", '{"format": 99}').parent)


@on_a_gpu
@pytest.mark.parametrize(
    "options", [{"task": "srl", "recipe": "paper"}, {"task": "te", "encoder": "p-quase"}], ids=str
)
def test_a_model_trained_on_a_gpu_gives_the_same_vectors_on_the_cpu(run, options):
    result = run(**options, device=None, precision=None)
    assert result["device"] == "cuda"
    inputs = [("Mia left",), ("Who left?", "The old pilot left the village")]
    on_gpu, on_cpu = (
        quase_harness.load(result["encoder_model"], device=device, precision="fp32")
        .encode(inputs)
        .vectors.cpu()
        for device in ("cuda", "cpu")
    )
    torch.testing.assert_close(on_gpu, on_cpu, atol=1e-3, rtol=0)


def test_a_model_says_what_it_takes(run):
    model = quase_harness.load(run(encoder="bert", task="srl")["model"])
    assert (1, 2, "V") in model.predict([Example([["Mia", "left"]], given=[1])])[0][0]
    with pytest.raises(UsageError, match="positions of its predicates"):
        model.predict([Example([["Mia", "left"]], given=[2])])
    with pytest.raises(UsageError, match="list of Example"):
        model.predict(["Mia left"])
