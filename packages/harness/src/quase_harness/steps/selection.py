"""A source's table -> the QA pairs that pre-training may see."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from quase_harness import tables
from quase_harness.data import Context, Question, joined
from quase_harness.jobs import Artifact, Facts
from quase_harness.leaks import HeldOutText, key_of, squeezed

UNANSWERABLE = "that are unanswerable"


def select_pairs(
    folder: Path,
    source: Artifact,
    budget: int | None,
    held_out: Sequence[Artifact] = (),
    task_train: Artifact | None = None,
    labels_are_questions: bool = False,
) -> Facts:
    """Leave out the pairs that are unanswerable or would leak, then draw whole contexts to the budget.

    Where a task's `labels_are_questions`, any pair on one of its training texts may be such a label.
    """
    held = HeldOutText(
        {joined(text) for table in held_out for texts in tables.inputs(table.folder) for text in texts}
    )
    task_pairs = {
        frozenset(key_of(*texts))
        for texts in (tables.inputs(task_train.folder) if task_train else ())
        if len(texts) == 2 or labels_are_questions
    }

    def objections(context: Context) -> list[str | None]:
        """One for each question."""
        text = squeezed(context.text) if task_pairs else ""

        def objection(question: Question) -> str | None:
            if task_pairs and ({text} in task_pairs or {text, squeezed(question.text)} in task_pairs):
                return "among the task's own labels"
            return None if question.answers else UNANSWERABLE

        return [objection(question) for question in context.questions]

    left_out: Counter[str] = Counter()
    sizes, words = [], 0
    for context in tables.contexts(source.folder):
        reasons = objections(context)
        if held_out and context.text in held:
            reasons = ["on the task's dev or test text" for _ in reasons]
        left_out.update(filter(None, reasons))
        sizes.append(reasons.count(None))
        words += sizes[-1] * len(context.text.split())

    def allowed(context: Context) -> Context:
        judged = zip(context.questions, objections(context), strict=True)
        return replace(context, questions=[question for question, objection in judged if not objection])

    chosen = _draw(sizes, budget)
    return {
        "contexts": tables.write(
            folder, map(tables.to_row, map(allowed, tables.contexts(source.folder, chosen)))
        ),
        "pairs": sum(sizes[row] for row in chosen),
        "available": sum(sizes),
        "context_words": words / max(sum(sizes), 1),
        "left_out": dict(left_out),
    }


def _draw(sizes: Sequence[int], budget: int | None) -> list[int]:
    """Random rows that fill the budget without passing it; the smallest row if none fits."""
    rows = [row for row, size in enumerate(sizes) if size]
    if budget is None or not rows:
        return rows
    chosen = []
    for row in np.random.default_rng(0).permutation(rows).tolist():
        if sizes[row] <= budget:
            chosen.append(row)
            budget -= sizes[row]
    return sorted(chosen) or [min(rows, key=sizes.__getitem__)]
