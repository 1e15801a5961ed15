"""Taking a model away, and pruning the store."""

import json
import shutil
from pathlib import Path

import pytest

import quase_harness
from quase_harness.errors import RunError, UsageError
from quase_harness.store import Store


def kinds():
    return {entry["kind"] for entry in quase_harness.list_cache()["entries"]}


def test_a_model_needs_nothing_but_its_folder(run, home, tmp_path, backbone):
    own = shutil.copytree(backbone(), tmp_path / "backbone")
    result = run(backbone=own, output=tmp_path / "taken")
    before = quase_harness.predict(result["model"], text="Mia Norby left Oslo.")
    encoder_card = Path(result["encoder_model"], "README.md").read_text()
    shutil.rmtree(home)
    shutil.rmtree(own)
    assert quase_harness.predict(tmp_path / "taken", text="Mia Norby left Oslo.") == before
    assert run(encoder="bert", backbone=tmp_path / "taken")["status"] == "done"

    card = (tmp_path / "taken/README.md").read_text()
    assert f"{result['gain']['mean']:+.2f}" in card
    assert f"F1 {result['qa']['f1']:.2f}" in encoder_card
    assert "model-labelled" in card
    assert tmp_path.parent.name not in card + encoder_card


def test_a_card_credits_the_data(run):
    files = quase_harness.registry.installed().tasks["ner"].sample
    card = Path(
        run(encoder="bert", sample=None, test_size=5, train=files["train"])["model"], "README.md"
    ).read_text()
    assert "ner: train.conll" in card


def test_pruning_takes_nothing_that_was_trained_unless_told(run, home, harness):
    result = run()
    (home / "steps/fit/abc.partial").mkdir()
    (home / "steps/fit/abc.resume").mkdir()
    before = kinds()
    assert quase_harness.prune_cache(dry_run=True)["bytes"] > 0
    assert not quase_harness.prune_cache(older_than=1)["removed"]
    assert kinds() == before
    assert harness("cache", "prune").exit_code == 0
    assert before - kinds() == {"features", "leftover"}
    assert run()["model"] == result["model"]

    quase_harness.prune_cache(all=True)
    assert kinds() == {"model", "result"}
    assert quase_harness.predict(result["model"], text="Mia left.")["predictions"]
    assert "ner" in quase_harness.report(format="html")["text"]


def test_one_entry_is_dropped_by_the_id_that_is_listed(run, harness):
    run(encoder="bert")
    listed = next(word for word in harness("cache", "list").stdout.split() if word.startswith("fit/"))
    (removed,) = json.loads(harness("cache", "prune", listed, "--json").stdout)["removed"]
    assert removed["id"].startswith(listed)
    assert "fit" not in kinds()
    for wrong in ("features/", "../..", listed):
        with pytest.raises(UsageError, match="does not name one entry"):
            quase_harness.prune_cache(wrong)


def test_a_store_in_use_is_not_pruned(home):
    with Store(home).in_use(), pytest.raises(RunError, match="Another command"):
        quase_harness.prune_cache()
    assert quase_harness.prune_cache()["removed"] == []
