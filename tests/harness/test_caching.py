"""What a change recomputes, through whole runs."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

import tiny
from quase_harness.registry import installed

COSTLY = ("encoder", "score-answers", "features", "fit", "predict")


@pytest.fixture
def recomputed(home, run):
    """Runs a cell, and counts the costly steps that it added to the store."""

    def recomputed(**options):
        before = set(home.glob("steps/*/*/step.json"))
        run(**options)
        kinds = (path.parts[-3] for path in set(home.glob("steps/*/*/step.json")) - before)
        return Counter(kind for kind in kinds if kind in COSTLY)

    return recomputed


BOTH_ARMS = {"fit": 2, "predict": 2}
EVERYTHING = {"encoder": 2, "score-answers": 1, "features": 6, **BOTH_ARMS}
TREATMENT = {"encoder": 1, "score-answers": 1, "features": 3, "fit": 1, "predict": 1}


def test_each_setting_recomputes_exactly_what_depends_on_it(recomputed, tmp_path, monkeypatch):
    assert recomputed() == EVERYTHING
    assert recomputed() == {}
    assert recomputed(train_size="100%") == {}
    assert recomputed(seeds=2) == BOTH_ARMS
    assert recomputed(train_size=50) == BOTH_ARMS
    assert recomputed(test_size=50) == {"predict": 2}
    assert recomputed(set={"task.hidden": 8}) == BOTH_ARMS
    assert recomputed(set={"features.layers": "top"}) == {"features": 6, **BOTH_ARMS}
    assert recomputed(set={"pretrain.epochs": 1}) == TREATMENT
    assert recomputed(qa_pairs=30) == TREATMENT
    assert recomputed(encoder="bert") == {}  # the baseline is shared
    assert recomputed(task="srl") == BOTH_ARMS  # and so are the encoder and, on the same text, the features
    assert recomputed(precision="bf16") == {**EVERYTHING, "encoder": 1}
    assert recomputed(backbone=tiny.save_backbone("bert", tmp_path / "other", seed=1)) == EVERYTHING
    monkeypatch.setattr(installed().tasks["ner"], "version", "2")
    assert recomputed() == BOTH_ARMS


def test_one_byte_of_data_recomputes_exactly_what_depends_on_it(recomputed, tmp_path):
    def edited(path, old, new):
        assert old in path.read_text()
        copy = tmp_path / f"{len(list(tmp_path.iterdir()))}{path.suffix}"
        copy.write_text(path.read_text().replace(old, new, 1))
        return copy

    task, source = installed().tasks["ner"].sample, installed().sources["qamr"].sample
    shutil.copy(source["train"].with_name("wiki-sentences.tsv"), tmp_path)
    recomputed()
    assert recomputed(test=edited(task["test"], "\n", "\r\n")) == {}
    assert recomputed(test=edited(task["test"], "I-person", "B-person")) == {"predict": 2}
    assert recomputed(test=edited(task["test"], "ferry", "berry")) == {"features": 2, "predict": 2}
    assert recomputed(dev=edited(task["dev"], "I-person", "B-person"))["fit"] == 2
    assert recomputed(source_dev=edited(source["dev"], "?", ".")) == {"score-answers": 1}
    recomputed(qa_pairs=None)
    assert recomputed(qa_pairs=None, source_train=edited(source["train"], "?", ".")) == TREATMENT


def test_a_feature_file_cut_short_is_made_again(run, home):
    first = run(encoder="bert")
    for path in home.glob("steps/features/*/*.safetensors"):
        path.write_bytes(path.read_bytes()[:100])
    shutil.rmtree(first["model"])
    timings = {"cost": None, "steps": None}
    assert run(encoder="bert") | timings == first | timings


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_one_seed_gives_one_result_in_any_process(harness_process, backbone, tmp_path, precision):
    options = "--source qamr --encoder s-quase --task srl --sample --seeds 1 --qa-pairs 60 --device cpu"
    outcomes = []
    for name in ("1", "2"):
        home = tmp_path / name
        result = harness_process(
            *("run", *options.split(), "--backbone", backbone(), "--precision", precision),
            *("--set", "task.epochs=3", "--set", "pretrain.dropout=0.1"),
            PYTHONHASHSEED=name,
            HARNESS_HOME=str(home),
        )
        weights = (Path(result["model"]) / "task.safetensors").read_bytes()
        predictions = json.loads(Path(result["score"]["predictions"][0]).read_text())
        keys = sorted(path.name for path in home.glob("steps/*/*") if path.parent.name != "result")
        outcomes.append((result["gain"], result["qa"], predictions, keys, weights))
    assert outcomes[0] == outcomes[1]
