"""A 3,000-word sentence or a 10,000-word document through each strong model on BERT-base."""

import json
from itertools import cycle, islice

import pytest

from quase_harness.registry import installed
from sample_world.world import documents

STOCK = [word for document in documents("test") for each in document.sentences for word in each.words]
SENTENCE, DOCUMENT = (list(islice(cycle(STOCK), length)) for length in (3000, 10_000))
RECORDS = {
    "ner": {"tokens": SENTENCE},
    "sdp": {"tokens": SENTENCE},
    "srl": {"tokens": SENTENCE, "frames": [{"predicate": at} for at in range(0, 3000, 100)]},
    "re": {"tokens": SENTENCE, "e1": [0, 1], "e2": [2999, 3000]},
    "coref": {"sentences": [DOCUMENT[at : at + 20] for at in range(0, 10_000, 20)]},
    "mrc": {"context": " ".join(DOCUMENT), "question": "Who left?"},
}


@pytest.mark.parametrize("task", RECORDS)
def test_predict(command, measured, tmp_path, task):
    files = [f"--{split}={path}" for split, path in installed().tasks[task].sample.items()]
    small = ["--seeds=1", "--train-size=4", "--test-size=2", "--set=task.epochs=1", "--tune=frozen"]
    result, _ = command("run", "--encoder=bert", f"--task={task}", "--model=strong", *files, *small)
    (path := tmp_path / "long.jsonl").write_text(json.dumps(RECORDS[task]))
    (predicted,) = measured("predict", result["model"], path)["predictions"]
    assert all(len(predicted[key]) == len(value) for key, value in RECORDS[task].items())
    if task == "ner":
        assert len(predicted["tags"]) == 3000
    if task == "sdp":
        assert len({dependent for _, dependent, _ in predicted["edges"]}) == 3000
