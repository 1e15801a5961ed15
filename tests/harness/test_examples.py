"""The example package, built and installed as a stranger's would be, and `harness check`."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from quase_harness.registry import installed
from quase_harness.testing import assert_conforms

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
    ]
    subprocess.run([*pip, "--target", folder, ROOT / "examples"], check=True)
    return folder


@pytest.fixture
def example(site, monkeypatch):
    monkeypatch.syspath_prepend(site)
    installed.cache_clear()
    yield
    installed.cache_clear()


@pytest.mark.usefixtures("example")
def test_the_examples_run_in_a_matrix_with_the_built_ins(matrix):
    result = matrix(
        source="triples", encoder=["hashed", "s-quase"], task=["topic", "ner"], set={"task.epochs": 15}
    )
    assert result["counts"] == {"done": 4}
    assert result["cells"][1]["score"]["mean"] > 20  # of hashed, whose vectors are bf16, on ner
    assert result["cells"][2]["qa"]["questions"] == 4  # cut from the training file


@pytest.mark.usefixtures("example")
@pytest.mark.parametrize("package", ["quase-example", "qasrl-core", "quase-encoders", "quase-task-plugins"])
def test_every_plugin_conforms(package, backbone):
    assert_conforms(package, backbone=backbone())


def test_the_tutorials_plugin_works(install, harness, write, run):
    (source,) = re.findall(
        r"```python\n(from quase_harness import .*?)```", (ROOT / "docs/plugins.md").read_text(), re.DOTALL
    )
    install("cloze", source)
    names = ["Mia", "Omar", "Ana", "Ivo"]
    file = write(
        "notes.txt", "".join(f"[{name}] left on day {day} .\n" for name in names for day in range(5))
    )
    assert harness("check", "cloze", "--file", file).exit_code == 0
    assert run(source="cloze", source_train=file)["qa_data"]["pairs"] == 18


CARELESS = """
import torch
from quase_example.encoder import Hashed
from quase_example.models import HashedWords, MeanOfWords
from quase_example.source import Triples
from quase_example.task import Topic
from quase_harness import Context, Question, hookimpl
from quase_harness.experiments.outcome import Claim, Evidence, Measured, Outcome
from quase_harness.plugins import Experiment

class Source(Triples):
    name = "careless-source"
    def read(self, path):
        for line in path.read_text().splitlines():
            context, question, answer = line.split("\\t")
            yield Context(context, [Question(question, [(0, len(answer))])])

class Centred(HashedWords):
    def forward(self, inputs, layers="upper"):
        encoding = super().forward(inputs)
        encoding.vectors.sub_(encoding.vectors.mean(0))
        return encoding

class Encoder(Hashed):
    name = "careless-encoder"
    def build(self, backbone, settings):
        return Centred(8)

class Peeking(MeanOfWords):
    def predict(self, encoding, examples):
        return [each.target.lower() for each in examples]

class Task(Topic):
    name = "careless-task"
    def build(self, model, width, labels, settings):
        return Peeking(width, labels)
    def probe(self, encoding, examples):
        return encoding.vectors, [each.target for each in examples]

class Hasty(Experiment):
    name = "careless-experiment"
    def cells(self, *, paper):
        return [{"encoder": "bert", "task": "ner", "corpus": "conll2030" if paper else "wnut17"}]
    def judge(self, results, options, *, paper):
        return Outcome({}, [Claim("It helps.", [Evidence.positive("gain", Measured(1))])])

register_experiments = hookimpl(lambda: [Hasty()])
register_sources = hookimpl(lambda: [Source()])
register_encoders = hookimpl(lambda: [Encoder()])
register_tasks = hookimpl(lambda: [Task()])
"""


@pytest.mark.usefixtures("example")
def test_check_finds_what_a_careless_plugin_gets_wrong(install, harness, backbone):
    install("careless", CARELESS)
    done = harness("check", "careless", "--backbone", backbone())
    assert done.exit_code == 1
    for failed in (
        "careless-source reads the same with a byte-order mark",
        "careless-source says what is wrong with a broken file",
        "careless-encoder gives the same vectors whatever else is in the batch",
        "careless-task its simple model predicts, without the targets",
        "careless-task its probe gives a vector for each label",
        "careless-experiment has valid options on the paper's corpora",
        "careless-experiment gives no verdict on cells that did not run",
    ):
        assert f"FAILED {failed}" in done.stdout
    assert "ok     careless-experiment has valid options on the open corpora" in done.stdout
    with pytest.raises(AssertionError, match="byte-order mark"):
        assert_conforms(installed().sources["careless-source"])
