"""`harness check`: does a plugin keep the contracts that the harness relies on?"""

import pickle
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from quase_harness.checkpoint import Checkpoint
from quase_harness.conformance import encoders, experiments, readers, tasks
from quase_harness.conformance.checks import Check, require
from quase_harness.errors import HarnessError, UsageError, unknown_name
from quase_harness.failures import explained
from quase_harness.jobs import Facts
from quase_harness.plugins import Encoder, Experiment, Plugin, QASource, TargetTask
from quase_harness.registry import describe_errors, installed
from quase_harness.request import SAMPLE_BACKBONE


def named(name: str) -> Sequence[Plugin]:
    """The plugins of that name, or of the package of that name."""
    registry = installed()
    listed = [
        (catalogue, each)
        for catalogue in (registry.sources, registry.encoders, registry.tasks, registry.experiments)
        for each in catalogue.listing()
    ]
    if found := [
        catalogue[each["name"]] for catalogue, each in listed if name in (each["name"], each["package"])
    ]:
        return found
    choices = {each[key] for _, each in listed for key in ("name", "package")}
    raise UsageError(f"{unknown_name('plugin or package', name, choices)}{describe_errors(registry.errors)}")


def check(plugins: Sequence[Plugin], file: str | Path | None, backbone: str | Path | None) -> Facts:
    rows = []
    for plugin in plugins:
        with TemporaryDirectory() as scratch:
            checks = _checks(plugin, Path(file).expanduser() if file else None, backbone, Path(scratch))
            for claim, test in checks:
                rows.append({"plugin": plugin.name, "check": claim, **_outcome(test)})
    return {"passed": all(row["passed"] for row in rows), "checks": rows}


def _checks(plugin: Plugin, file: Path | None, backbone: str | Path | None, scratch: Path) -> Iterator[Check]:
    if isinstance(plugin, Experiment):
        yield from experiments.checks(plugin)
        return
    yield (
        "has a name that --source, --encoder or --task can take",
        lambda: require(re.fullmatch(r"[^\s+,=]+", plugin.name), "it holds a space, a comma, + or ="),
    )
    yield "can be sent to a Ray worker", lambda: pickle.dumps(plugin)
    if isinstance(plugin, Encoder):
        yield from encoders.checks(plugin, Checkpoint.resolve(str(backbone or SAMPLE_BACKBONE)), scratch)
    elif isinstance(plugin, QASource | TargetTask):
        reading = readers.Reading(plugin, file, scratch)
        yield from reading.checks()
        if isinstance(plugin, TargetTask):
            yield from tasks.checks(plugin, lambda: reading.records)


def _outcome(test: Callable[[], Any]) -> Facts:
    try:
        with explained("It"):
            test()
    except HarnessError as error:
        return {"passed": False, "cause": str(error), "trace": error.trace}
    return {"passed": True}
