"""A source's table -> the QA pairs that pre-training may see."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from quase_harness import tables
from quase_harness.data import Context, joined
from quase_harness.leaks import HeldOutText, squeezed
from quase_harness.store import Artifact, Facts


def select_pairs(
    folder: Path,
    source: Artifact,
    held_out: Sequence[Artifact],
    task_train: Artifact | None,
    budget: int | None,
) -> Facts:
    """Leave out the pairs that would leak, then draw whole contexts until there are `budget` pairs."""
    held = HeldOutText(
        joined(text) for table in held_out for texts in tables.inputs(table.folder) for text in texts
    )
    task_pairs = {
        frozenset(squeezed(joined(text)) for text in texts)
        for texts in (tables.inputs(task_train.folder) if task_train else ())
        if len(texts) == 2
    }
    left_out = {"on the task's dev or test text": 0, "among the task's own labels": 0}

    def allowed() -> Iterator[Context]:
        for context in tables.contexts(source.folder):
            if context.text in held:
                left_out["on the task's dev or test text"] += len(context.questions)
                continue
            text = squeezed(context.text)
            questions = [each for each in context.questions if {text, squeezed(each.text)} not in task_pairs]
            left_out["among the task's own labels"] += len(context.questions) - len(questions)
            if questions:
                yield replace(context, questions=questions)

    contexts = list(allowed())
    if budget is not None:
        order = np.random.default_rng(0).permutation(len(contexts))
        enough = np.searchsorted(np.cumsum([len(contexts[index].questions) for index in order]), budget) + 1
        contexts = [contexts[index] for index in sorted(order[:enough])]
    if contexts:
        tables.write(folder, map(tables.to_row, contexts))
    return {
        "contexts": len(contexts),
        "pairs": sum(len(context.questions) for context in contexts),
        "left_out": {reason: count for reason, count in left_out.items() if count},
    }
