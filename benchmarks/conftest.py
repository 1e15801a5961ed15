from collections import defaultdict
from statistics import median

import pytest

RATES = pytest.StashKey()


@pytest.fixture(scope="session")
def rates(pytestconfig):
    """Pairs a second, by loop and then by turn."""
    return pytestconfig.stash.setdefault(RATES, defaultdict(list))


def pytest_terminal_summary(terminalreporter, config):
    rates = config.stash.get(RATES, {})
    for loop, turns in rates.items():
        line = f"{loop:12} {', '.join(f'{rate:.1f}' for rate in turns)} pairs a second"
        if loop != "harness" and len(rates.get("harness", ())) == len(turns):
            ratio = median(ours / theirs for ours, theirs in zip(rates["harness"], turns, strict=True))
            line += f"; the harness is {ratio:.2f} times as fast"
        terminalreporter.write_line(line)
