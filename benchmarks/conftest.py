import json
import os
import subprocess
import sys
from collections import defaultdict
from statistics import median

import pytest

RATES = pytest.StashKey()


@pytest.fixture(scope="session")
def rates(pytestconfig):
    """Pairs a second, by loop and then by turn."""
    return pytestconfig.stash.setdefault(RATES, defaultdict(list))


@pytest.fixture
def command(tmp_path):
    """Runs `harness` in a new process, and gives its JSON and its peak memory in megabytes."""

    def command(*arguments):
        line = [sys.executable, "-m", "quase_harness", *map(str, arguments), "--json"]
        environment = os.environ | {"HARNESS_HOME": str(tmp_path / "home")}
        with subprocess.Popen(line, stdout=subprocess.PIPE, env=environment) as process:
            return json.load(process.stdout), os.wait4(process.pid, 0)[2].ru_maxrss // 1024

    return command


@pytest.fixture
def measured(benchmark, command, capsys, request):
    """The same, timed, with the memory shown."""

    def measured(*arguments):
        document, megabytes = benchmark.pedantic(command, arguments)
        benchmark.extra_info["peak_megabytes"] = megabytes
        with capsys.disabled():
            print(f"\n{request.node.name}: peak memory {megabytes:,} MB")
        return document

    return measured


def pytest_terminal_summary(terminalreporter, config):
    rates = config.stash.get(RATES, {})
    for loop, turns in rates.items():
        line = f"{loop:12} {', '.join(f'{rate:.1f}' for rate in turns)} pairs a second"
        if loop != "harness" and len(rates.get("harness", ())) == len(turns):
            ratio = median(ours / theirs for ours, theirs in zip(rates["harness"], turns, strict=True))
            line += f"; the harness is {ratio:.2f} times as fast"
        terminalreporter.write_line(line)
