"""An encoder and dev questions -> its answers, and their score."""

from pathlib import Path
from typing import Any

from quase_harness import tables
from quase_harness.answers import AnswerF1
from quase_harness.data import Context, Question
from quase_harness.jobs import Artifact, Facts, write_json
from quase_harness.leaks import squeezed
from quase_harness.plugins import Encoder
from quase_harness.runtime import Runtime
from quase_harness.steps.fitting import PREDICTIONS
from quase_harness.trained_encoder import TrainedEncoder


def score_answers(
    folder: Path, plugin: Encoder[Any], encoder: Artifact, pairs: Artifact, dev: Artifact, runtime: Runtime
) -> Facts:
    """Dev contexts that were also trained on are left out. `plugin` ties the step to the encoder's code."""
    trained_on, sizes = set(), []
    for context in tables.contexts(pairs.folder):
        trained_on.add(hash(squeezed(context.text)))
        sizes.append(_size(context))
    everything = list(tables.contexts(dev.folder))
    contexts = [context for context in everything if hash(squeezed(context.text)) not in trained_on]
    asked = [(context, question) for context in contexts for question in context.questions]
    gold = [[context.text[start:end] for start, end in question.answers] for context, question in asked]
    predicted = TrainedEncoder.load(encoder.folder, runtime).answer_all(contexts) if gold else []
    write_json(
        folder / PREDICTIONS,
        {
            "gold": gold,
            "predicted": predicted,
            "documents": [context.document for context, _ in asked],
            "traits": [traits for context in contexts for traits in _traits(context)],
            "contexts": {"train": sizes, "dev": list(map(_size, contexts))},
        },
    )
    return {"counts": AnswerF1().total(gold, predicted), "also_in_train": len(everything) - len(contexts)}


def _size(context: Context) -> Facts:
    return {"context_words": len(context.text.split()), "questions": len(context.questions)}


def _traits(context: Context) -> list[Facts]:
    """Of each question: what an analysis of errors goes by."""
    size = _size(context)

    def traits(question: Question) -> Facts:
        words, (start, end) = question.text.casefold().split(), question.answers[0]
        return {
            "context_words": size["context_words"],
            "question_words": len(words),
            "answer_words": len(context.text[start:end].split()),
            "first_word": "".join(words[:1]),
        }

    return list(map(traits, context.questions))
