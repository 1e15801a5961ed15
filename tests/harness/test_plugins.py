"""Strangers' packages, found through their entry points."""

import json

import pytest

from quase_harness.registry import installed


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


def test_a_matrix_runs_beside_a_broken_plugin(install, matrix):
    install("broken", "raise RuntimeError('no licence key')")
    assert matrix(encoder="bert", task="ner")["counts"] == {"done": 1}


def test_a_plugin_adds_a_command_and_a_broken_one_is_named(harness, write, tmp_path, monkeypatch):
    write(
        "site/greeting.py", "import typer\napp = typer.Typer()\napp.command('hi')(lambda: print('hello'))\n"
    )
    write("site/greeting-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: greeting\nVersion: 1\n")
    points = "greet = greeting:app\nlost = nowhere:app\nlist = greeting:app\n"
    write("site/greeting-1.dist-info/entry_points.txt", f"[quase_harness.commands]\n{points}")
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert harness("greet", "hi").stdout == "hello\n"
    assert "greet" in harness("--help").stdout
    assert "s-quase" in harness("list").stdout
    broken = harness("lost", "anything", "--at", "all")
    assert (broken.exit_code, "greeting did not load" in broken.stderr) == (2, True)
