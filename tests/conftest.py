import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
import torch
from hypothesis import settings
from typer.testing import CliRunner

import quase_harness
import tiny
from quase_harness.checkpoint import Checkpoint
from quase_harness.cli import app
from quase_harness.registry import installed
from quase_harness.runtime import seed_everything

# Tiny models gain nothing from threads, and threads that spin make a busy machine many times slower.
torch.set_num_threads(1)
os.environ["OMP_WAIT_POLICY"] = "PASSIVE"  # for the commands that tests start

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

DATA = Path(os.environ["HARNESS_DATA"]).resolve() if "HARNESS_DATA" in os.environ else None


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("HARNESS_DATA", raising=False)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def data():
    if not DATA:
        pytest.skip("HARNESS_DATA is not set")
    return DATA


@pytest.fixture(scope="session")
def backbone(tmp_path_factory):
    """The folder of a tiny backbone of a family."""
    return cache(lambda family="bert": tiny.save_backbone(family, tmp_path_factory.mktemp(family)))


@pytest.fixture(scope="session")
def build(backbone):
    """A new encoder model, with its plugin and its settings."""

    def build(encoder="bert", family="bert", recipe="fast", **changes):
        plugin = installed().encoders[encoder]
        chosen = plugin.settings(recipe, False).changed(changes)
        checkpoint = Checkpoint.resolve(str(backbone(family)))
        seed_everything(0)
        return plugin.build(checkpoint, chosen).eval(), plugin, chosen

    return build


@pytest.fixture
def run(backbone):
    """A very small cell on the sample. An option of None is left out."""

    def run(set=(), **options):
        defaults = {
            "source": "qamr",
            "encoder": "s-quase",
            "task": "ner",
            "backbone": backbone(),
            "sample": True,
        }
        options = {**defaults, "seeds": 1, "qa_pairs": 60, "device": "cpu", "precision": "fp32", **options}
        if options["encoder"] == "bert":
            options |= {"source": None, "qa_pairs": None}
        given = {name: value for name, value in options.items() if value is not None}
        return quase_harness.run(**given, set={"task.epochs": 2, **dict(set)})

    return run


@pytest.fixture
def matrix(backbone):
    """Very small cells on the sample."""

    def matrix(file=None, set=(), **options):
        defaults = {
            "source": "qamr",
            "encoder": "s-quase",
            "task": "ner",
            "backbone": backbone(),
            "sample": True,
        }
        defaults |= {"seeds": 1, "qa_pairs": 60, "test_size": 40, "device": "cpu", "precision": "fp32"}
        return quase_harness.matrix(file, **{**defaults, **options}, set={"task.epochs": 2, **dict(set)})

    return matrix


@pytest.fixture
def install(tmp_path, write, monkeypatch):
    """Installs a stranger's package of one module."""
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
def harness():
    """The command line, in this process."""
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def harness_process():
    """The JSON that the command line prints in a new process."""

    def call(*arguments, **environment):
        command = [sys.executable, "-m", "quase_harness", *map(str, arguments), "--json"]
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return call


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return write
