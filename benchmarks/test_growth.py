"""`predict` on many tweets and on one long text: its cost should grow no faster than they do."""

import json
import time
from itertools import cycle, islice

import pytest

import quase_harness
import workloads
from quase_harness.registry import installed
from quase_harness.request import SAMPLE_BACKBONE


@pytest.mark.parametrize("task", ["ner", "coref"])
def test_growth(command, tmp_path, report, task):
    files = [f"--{split}={path}" for split, path in installed().tasks[task].sample.items()]
    options = (f"--backbone={SAMPLE_BACKBONE}", "--seeds=1", "--test-size=2", "--set=task.epochs=2")
    model = command("run", "--encoder=bert", f"--task={task}", *files, *options)[0]["model"]
    stock = [word for each in workloads.examples(task) for word in each.texts[0]]
    for count in (20, 10_000, 100_000):
        words = list(islice(cycle(stock), count))
        sentences = [words[at : at + 20] for at in range(0, count, 20)]
        records = [{"sentences": sentences}] if task == "coref" else [{"tokens": each} for each in sentences]
        (path := tmp_path / f"{count}.jsonl").write_text("\n".join(map(json.dumps, records)))
        start = time.perf_counter()
        document, megabytes = command("predict", model, path)
        middle = time.perf_counter()
        assert (
            len(quase_harness.predict(model, path)["predictions"])
            == len(document["predictions"])
            == len(records)
        )
        report(
            f"{task}, {count:,} words: the command {middle - start:.1f} s and {megabytes:,} MB, "
            f"the function {time.perf_counter() - middle:.1f} s"
        )
