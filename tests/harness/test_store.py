import importlib
import sys
import threading
import time

import pytest

from quase_harness import fingerprint
from quase_harness.store import Step, Store

calls = []


@pytest.fixture(autouse=True)
def forget_calls():
    calls.clear()


def upper(folder, path, pause=0):
    calls.append("upper")
    time.sleep(pause)
    (folder / "text").write_text(path.read_text().upper())
    return {"letters": len(path.read_text())}


def doubled(folder, text):
    calls.append("doubled")
    (folder / "text").write_text(2 * (text.folder / "text").read_text())


def failing(folder):
    (folder / "half").write_text("written")
    raise KeyboardInterrupt


def build(home, path, **options):
    return Store(home).build(Step(doubled, "Doubling", text=Step(upper, "Raising", path=path, **options)))


def test_a_change_reaches_as_far_as_it_alters_something(home, write):
    for text, expected in (
        ("ab", ["upper", "doubled"]),
        ("ab", []),
        ("aB", ["upper"]),
        ("ac", ["upper", "doubled"]),
    ):
        calls.clear()
        assert (build(home, write("input", text)).folder / "text").read_text() == 2 * text.upper()
        assert calls == expected


@pytest.mark.parametrize("name", ["text", "step.json"])
@pytest.mark.parametrize(
    "damage",
    [lambda path: path.unlink(), lambda path: path.write_text("A"), lambda path: path.write_text("ABAC")],
    ids=["deleted", "cut short", "overwritten"],
)
def test_a_damaged_step_is_made_again(home, write, name, damage):
    path = write("input", "ab")
    damage(build(home, path).folder / name)
    assert (build(home, path).folder / "text").read_text() == "ABAB"
    assert calls == ["upper", "doubled", "doubled"]


def test_an_interrupted_step_leaves_nothing(home):
    with pytest.raises(KeyboardInterrupt):
        Store(home).build(Step(failing, "Failing"))
    assert not [path for path in home.glob("steps/*/*") if path.is_dir()]


def test_what_a_killed_command_left_is_cleared(home, write):
    path = write("input", "ab")
    folder = build(home, path).folder
    (folder.rename(folder.with_suffix(".partial")) / "stray").touch()
    assert sorted(each.name for each in build(home, path).folder.iterdir()) == ["step.json", "text"]


def test_two_commands_run_a_step_once(home, write):
    arguments = {"home": home, "path": write("input", "ab"), "pause": 0.3}
    threads = [threading.Thread(target=build, kwargs=arguments) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert calls == ["upper", "doubled"]


def test_a_modules_digest_follows_its_imports_but_not_its_comments(tmp_path, write, monkeypatch):
    write("probe/__init__.py", "def build():\n    from . import model\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "probe", importlib.import_module("probe"))

    def digest(model, unrelated=""):
        write("probe/model.py", model)
        write("probe/unrelated.py", unrelated)
        fingerprint.code_digest.cache_clear()
        fingerprint._analyse.cache_clear()
        return fingerprint.code_digest("probe")

    assert (
        digest("WIDTH = 1") == digest('"""Sizes."""\nWIDTH=1  # narrow', "OTHER = 2") != digest("WIDTH = 2")
    )
