"""One frozen-feature cell through the command line, beside the same models encoding again each epoch."""

import pytest

from workloads import DATA

SEEDS, EPOCHS, TIMED_EPOCHS = 3, 50, 4
QA = ("--source=qamr", f"--source-train={DATA}/qamr/filtered/test.tsv", "--qa-pairs=100", "--qa-dev-pairs=50")
ON_THE_TASK = ("features", "fit", "predict")
READING = ("read", "marked", "cut", "texts", "select-pairs")


@pytest.mark.gpu
def test_frozen_cell(command, measured, backbone, report):
    cell = ("run", *QA, "--encoder=s-quase", f"--backbone={backbone}", "--task=ner", "--train-size=10%")

    def seconds(result, kinds):
        return sum(result["cost"]["seconds_by_kind"].get(kind, 0) for kind in kinds)

    result = measured(*cell, f"--seeds={SEEDS}")
    assert result["settings"]["task"]["max_epochs"] == EPOCHS  # which so small a training set reaches
    ours = seconds(result, ON_THE_TASK)
    # The peer's epochs all take alike, so one seed's first few stand for the rest.
    live = (*cell, "--seeds=1", "--set=features.disk_cap_gb=0")
    one, few = (command(*live, f"--set=task.epochs={epochs}")[0] for epochs in (1, TIMED_EPOCHS))
    epoch = (seconds(few, ["fit"]) - seconds(one, ["fit"])) / (TIMED_EPOCHS - 1)
    theirs = SEEDS * (EPOCHS * epoch + seconds(few, ["predict"]))
    reading, scoring = (seconds(result, kinds) / ours for kinds in (READING, ["compare"]))
    report(f"Frozen cell: {ours:.0f} s, {theirs / ours:.1f} times as fast as {theirs:.0f} s")
    report(f"  reading takes {reading:.1%} as long, and scoring with the bootstrap {scoring:.1%}")
    report(f"  {result['cost']['seconds_by_kind']}")
