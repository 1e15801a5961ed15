"""Reading a user's QA file: ten times the rows should take ten times the time, and no more memory."""

import csv
import json
from itertools import groupby
from random import Random

import pytest
from pyarrow import json as arrow_json
from pyarrow import parquet

from sample_world.lexicon import NAMES

QUESTIONS_PER_CONTEXT = 5


def rows(count, *, scattered):
    """Contexts of 120 words, as long as SQuAD's."""
    contexts = count // QUESTIONS_PER_CONTEXT
    for row in range(count):
        number = row % contexts if scattered else row // QUESTIONS_PER_CONTEXT
        words = Random(number).choices(NAMES, k=120)
        yield {"context": " ".join(words), "question": f"Who came after {row}?", "answer": words[row % 120]}


def write_csv(path, count):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, ["context", "question", "answer"])
        writer.writeheader()
        writer.writerows(rows(count, scattered=True))


def write_jsonl(path, count):
    with path.open("w") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows(count, scattered=True))


def write_json(path, count):
    with path.open("w") as file:
        for number, (text, asked) in enumerate(
            groupby(rows(count, scattered=False), lambda row: row["context"])
        ):
            qas = [
                {
                    "question": row["question"],
                    "answers": [{"text": row["answer"], "answer_start": text.index(row["answer"])}],
                }
                for row in asked
            ]
            file.write("," if number else '{"data": [')
            json.dump({"title": str(number), "paragraphs": [{"context": text, "qas": qas}]}, file)
        file.write("]}")


def write_parquet(path, count):
    write_jsonl(lines := path.with_suffix(".jsonl"), count)
    parquet.write_table(arrow_json.read_json(lines), path)


@pytest.mark.parametrize("count", [50_000, 500_000])
@pytest.mark.parametrize("write", [write_csv, write_jsonl, write_json, write_parquet])
def test_inspect(measured, tmp_path, write, count):
    write(path := tmp_path / f"questions.{write.__name__.removeprefix('write_')}", count)
    found = measured("inspect", "--source", "custom", path)
    assert (found["questions"], found["contexts"]) == (count, count // QUESTIONS_PER_CONTEXT)
