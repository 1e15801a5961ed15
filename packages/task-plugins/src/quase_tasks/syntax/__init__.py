"""Tagging and parsing into dependency trees, which QA-SRL's baselines need.

An example is a sentence. Its target is `{"tags": [...], "trees": [tree, ...]}`, where a tree has
`[head, relation]` for each word. `given` is the number of best trees to predict; by default one.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from quase_harness.data import Example
from quase_harness.metric import Counts, Metric, percent
from quase_tasks.shared.corpora import UD_EWT
from quase_tasks.shared.layouts import Tokens
from quase_tasks.shared.task import BiaffineSettings, Read, Task, sample_files
from quase_tasks.syntax.formats import Parse, read_trees, write_tree

if TYPE_CHECKING:
    from quase_harness.models import TaskModel

TAG = "tag "


class Attachment(Metric):
    """Of the best tree, over all words, punctuation included."""

    name = "LAS"

    def count(self, gold: Any, predicted: Any) -> Counts:
        match gold, predicted:
            case {"tags": tags, "trees": [tree, *_]}, {"tags": found_tags, "trees": [found, *_]}:
                edges = list(zip(map(tuple, tree), map(tuple, found), strict=True))
                return {
                    "words": len(edges),
                    "LAS": sum(a == b for a, b in edges),
                    "UAS": sum(a[:1] == b[:1] for a, b in edges),
                    "tags": sum(a == b for a, b in zip(tags, found_tags, strict=True)),
                }
        raise ValueError('expected an object such as {"tags": ["UH"], "trees": [[[-1, "root"]]]}')

    def score(self, counts: Counts) -> float:
        return percent(counts["LAS"], counts["words"])

    def also(self, counts: Counts) -> dict[str, float]:
        return {name: percent(counts[name], counts["words"]) for name in ("UAS", "tags")}


class Syntax(Task):
    name = "syntax"
    description = "Tags and dependency trees"
    metric, corpora, sample = Attachment(), {"ud-ewt": UD_EWT}, sample_files("syntax", "conllu")
    models = ("simple",)
    in_folders = r"\.conllu(\.gz)?$"
    labelled, unlabelled = [Parse], [Tokens]
    by_model = {
        "simple": BiaffineSettings(
            hidden=192, projection=192, learning_rate=3e-3, batch_words=600, steps=1500, min_epochs=4
        )
    }
    on_sample = {"learning_rate": 5e-3, "hidden": 64, "projection": 64, "batch_words": 100}

    def read_usual(self, path: Path, /, *companions: Path) -> Read:
        return read_trees(path)

    def labels(self, example: Example) -> list[str]:
        relations = [relation for _, relation in example.target["trees"][0]]
        return relations + [TAG + tag for tag in example.target["tags"]]

    def show(self, example: Example, number: int, entry: Any) -> list[str]:
        words = [*example.texts[0], "ROOT"]  # whose position is -1
        return [f"{label}: {words[head]} → {words[at]}" for at, (head, label) in enumerate(entry["trees"][0])]

    def build(self, model: str, width: int, labels: Sequence[str], settings: BiaffineSettings) -> TaskModel:
        from quase_tasks.syntax.models import TreeParser

        return TreeParser(width, labels, settings)

    def record(self, example: Example) -> dict[str, Any]:
        heads, relations = map(list, zip(*example.target["trees"][0], strict=True))
        return {
            "tokens": example.texts[0],
            "tags": example.target["tags"],
            "heads": heads,
            "relations": relations,
        }

    def write(self, example: Example, number: int) -> str:
        return write_tree(example.texts[0], example.target["tags"], example.target["trees"][0], number)
