import json
import os
import subprocess
import sys

import pytest
import torch

import racing
import workloads

LINES = pytest.StashKey()
_WAITING = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def pytest_addoption(parser):
    parser.addoption("--random-backbone", action="store_true", help="Download nothing, as on a GPU.")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    if "HARNESS_DATA" not in os.environ:
        pytest.skip("HARNESS_DATA is not set")
    monkeypatch.setenv("HARNESS_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def backbone(pytestconfig, tmp_path_factory):
    if torch.cuda.is_available() or pytestconfig.getoption("--random-backbone", False):
        return workloads.save_random_bert(tmp_path_factory.mktemp("bert"))
    return "bert-base-uncased"


@pytest.fixture
def report(pytestconfig):
    """Adds a line to the summary."""
    return pytestconfig.stash.setdefault(LINES, []).append


@pytest.fixture
def race(report, benchmark):
    def race(name, unit, contestants, slow=()):
        standings, device = benchmark.pedantic(racing.race, (contestants, slow))
        benchmark.extra_info |= {who: each.rates for who, each in standings.items()}
        report(f"{name}, in {unit} a second; matrix products at {device / 1e9:,.0f} GFLOPS")
        for who, each in standings.items():
            assert min(each.rates) > 0
            rates = ", ".join(f"{rate:,.1f}" for rate in each.rates)
            lead = (
                ""
                if who == racing.HARNESS
                else f"; the harness is {racing.ratio(standings, who):.2f} times as fast"
            )
            share = f", {each.share:.0%} of that rate" if unit != "words" else ""
            report(f"  {who:9}{rates}{share}, {each.peak_bytes / 1e9:.1f} GB{lead}")
        return standings

    return race


@pytest.fixture
def command():
    """Runs `harness` in a new process, and gives its JSON and its peak memory in megabytes."""

    def command(*arguments):
        line = [sys.executable, "-m", "quase_harness", *map(str, arguments), "--json"]
        # A child's peak starts from its parent's, so a small process stands between.
        done = subprocess.run([sys.executable, "-c", _WAITING, *line], stdout=subprocess.PIPE, check=True)
        document, kilobytes = done.stdout.splitlines()
        return json.loads(document), int(kilobytes) // 1024

    return command


@pytest.fixture
def measured(benchmark, command, report, request):
    """The same, timed, with the memory shown."""

    def measured(*arguments):
        document, megabytes = benchmark.pedantic(command, arguments)
        benchmark.extra_info["peak_megabytes"] = megabytes
        report(f"{request.node.name}: peak memory {megabytes:,} MB")
        return document

    return measured


def pytest_terminal_summary(terminalreporter, config):
    for line in config.stash.get(LINES, ()):
        terminalreporter.write_line(line)
