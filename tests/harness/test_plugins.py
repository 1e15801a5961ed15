"""Strangers' packages, found through their entry points."""

import json
import re
import sys
from pathlib import Path

import pytest

from quase_harness.registry import installed

MANUAL = Path(__file__).parents[2] / "docs/plugins.md"


@pytest.fixture
def install(tmp_path, write, monkeypatch):
    modules = []

    def install(package, source):
        modules.append(package)
        write(f"site/{package}.py", source)
        write(f"site/{package}-1.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {package}\nVersion: 1\n")
        write(f"site/{package}-1.dist-info/entry_points.txt", f"[quase_harness]\n{package} = {package}\n")
        monkeypatch.syspath_prepend(tmp_path / "site")
        installed.cache_clear()

    yield install
    installed.cache_clear()
    for module in modules:
        sys.modules.pop(module, None)


@pytest.fixture
def from_the_manual(install):
    for number, source in enumerate(re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)):
        install(f"manual{number}", source)


def test_the_built_ins_are_listed_by_package(harness):
    listing = json.loads(harness("list", "--json").stdout)
    found = {
        (each["name"], each["package"]) for kind in ("sources", "encoders", "tasks") for each in listing[kind]
    }
    assert found >= {("qamr", "qasrl-core"), ("s-quase", "quase-encoders"), ("te", "quase-task-plugins")}
    assert listing["errors"] == []


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ("raise RuntimeError('no licence key')", "RuntimeError: no licence key"),
        ("from quase_harness import hookimpl\n@hookimpl\ndef register_task(): return []", "unknown hook"),
        (
            "from quase_harness import hookimpl\n@hookimpl\ndef register_tasks(): return [3]",
            "not an instance",
        ),
    ],
)
def test_a_broken_plugin_is_named_and_spoils_nothing_else(install, harness, source, error):
    install("broken", source)
    listing = json.loads(harness("list", "--json").stdout)
    assert listing["errors"][0]["package"] == "broken"
    assert error in listing["errors"][0]["error"]
    assert installed().tasks["ner"].name == "ner"
    done = harness("run", "--encoder", "bert", "--task", "its-task")
    assert done.exit_code == 2
    assert "broken did not load" in done.stderr


def test_two_claims_to_a_name_are_both_named(install, harness):
    install("rival", "from quase_tasks.plugin import register_tasks")
    done = harness("run", "--encoder", "bert", "--task", "ner")
    assert done.exit_code == 2
    assert "quase-task-plugins and rival both provide the task 'ner'" in done.stderr


@pytest.mark.usefixtures("from_the_manual")
def test_the_manuals_source_and_task_run_together(run, write):
    people = [f"{name} {number}" for name in ("Ana", "Omar") for number in range(20)]
    source = write("qa.tsv", "".join(f"{person} sang .\tWho sang?\t{person}\n" for person in people))
    task = write("topics.tsv", "".join(f"{person[0]}\t{person} left\n" for person in people))
    result = run(
        source="triples", source_train=source, task="topic", train=task, sample=None, set={"task.epochs": 200}
    )
    assert result["baseline"]["mean"] > 70
    assert result["qa"]["questions"] == 4  # cut from the training file


@pytest.mark.usefixtures("from_the_manual")
@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_the_manuals_encoder_runs_although_it_returns_bf16(run, precision):
    result = run(encoder="hashed", source=None, qa_pairs=None, precision=precision, set={"task.epochs": 15})
    assert result["score"]["mean"] > 20
