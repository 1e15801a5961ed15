import json
from collections import Counter

import pytest

from quase_harness.errors import UsageError
from quase_harness.registry import installed
from quase_harness.statistics import holm


def stored(home):
    return Counter(path.parts[-3] for path in home.glob("steps/*/*/step.json"))


SHARING = {"source": ["qamr", "qanom"], "encoder": ["bert", "s-quase"], "task": ["ner", "srl"]}


def test_shared_steps_run_once_as_the_dry_run_said(matrix, run, home):
    plan = matrix(**SHARING, dry_run=True)
    assert plan["counts"] == {"to do": 6}
    assert not stored(home)["encoder"]
    assert plan["estimate"]["seconds"] > 0 < plan["estimate"]["bytes"]

    result = matrix(**SHARING)
    assert result["counts"] == {"done": 6}
    planned = Counter(step["kind"] for step in plan["steps"] if not step["cached"])
    assert planned == {"encoder": 3, "score-answers": 2, "features": 9, "fit": 6, "predict": 6, "compare": 6}
    assert stored(home) >= planned - Counter(compare=5)  # equal predictions are compared once
    assert all(stored(home)[kind] <= count for kind, count in planned.items())

    before = stored(home)
    assert matrix(**SHARING) == result
    assert matrix(**SHARING, dry_run=True)["estimate"] == {"steps": 0, "seconds": 0, "bytes": 0}
    assert run(test_size=40)["score"] == result["cells"][2]["score"]
    assert stored(home) == before

    gains = [cell["gain"] for cell in result["cells"] if cell["source"]]
    assert [gain["p_corrected"] for gain in gains] == holm([gain["p"] for gain in gains])


def test_a_dry_run_downloads_nothing(harness, backbone):
    done = harness("matrix", "--encoder", "bert", "--task", "ner", "--backbone", backbone(), "--dry-run")
    assert done.exit_code == 0
    assert "a dry run downloads nothing" in done.stdout


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (MemoryError(), "ran out of memory. Lower task.batch_words"),
        (KeyError("no such label"), "failed: KeyError: 'no such label'"),
        (SystemExit(3), "failed: SystemExit"),
    ],
)
def test_a_failed_cell_is_recorded_and_the_others_go_on(matrix, monkeypatch, error, cause):
    attempts = []

    def build(*arguments):
        attempts.append(arguments)
        raise error

    with monkeypatch.context() as broken:
        broken.setattr(installed().tasks["ner"], "build", build)
        cells = matrix(encoder=["bert", "s-quase"], task=["ner", "srl"])["cells"]
    assert [cell["status"] for cell in cells] == ["failed", "done", "failed", "done"]
    assert cause in cells[0]["error"]
    assert len(attempts) == 2
    assert matrix(encoder=["bert", "s-quase"], task=["ner", "srl"])["counts"] == {"done": 4}


def test_a_plugin_that_fails_while_planning_fails_only_its_cells(matrix, monkeypatch):
    monkeypatch.setattr(installed().tasks["ner"], "settings", lambda *_: 1 / 0)
    cells = matrix(encoder="bert", task=["ner", "srl"])["cells"]
    assert [cell["status"] for cell in cells] == ["failed", "done"]
    assert "ZeroDivisionError" in cells[0]["trace"]


def test_missing_data_fails_its_cell_and_the_command(harness, write, backbone):
    text = "encoder = 'bert'\ntask = ['ner', 'srl']\nseeds = 1\n[for.ner]\ntest = 'gone.conll'"
    command = (
        "matrix",
        write("matrix.toml", text),
        "--sample",
        "--set=task.epochs=1",
        "--backbone",
        backbone(),
    )
    done = harness(*command, "--json")
    failed, finished = json.loads(done.stdout)["cells"]
    assert (done.exit_code, failed["status"], finished["status"]) == (1, "failed", "done")
    assert "gone.conll: there is no such file" in failed["error"]
    assert "Failed: bert → ner. gone.conll" in harness(*command).stdout


def test_a_wrong_setting_is_refused_before_anything_runs(matrix, home):
    with pytest.raises(UsageError, match="qamr → p-quase → ner: There is no setting"):
        matrix(encoder=["s-quase", "p-quase"], set={"pretrain.interaction_blocks": 1})
    assert not stored(home)


def test_a_cell_whose_pairs_would_all_leak_is_not_applicable(matrix):
    files = installed().tasks["mrc"].sample
    result = matrix(source="squad", source_train=files["train"], task="mrc")
    assert result["counts"] == {"not applicable": 1}
