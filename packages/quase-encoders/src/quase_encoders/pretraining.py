"""Further pre-training on QA pairs, and answering questions afterwards."""

import math
from collections.abc import Iterable, Sequence
from itertools import batched

import torch
from torch import nn

from quase_encoders.frozen import FrozenBackbone
from quase_encoders.objective import Objective
from quase_encoders.pairs import Asked, ask_all, cost, shuffled_batches
from quase_encoders.qa_model import Pair, Passage, QAModel
from quase_encoders.recipes import PretrainSettings
from quase_encoders.transformer import Transformer
from quase_harness import batching, progress
from quase_harness.data import Context
from quase_harness.errors import UsageError
from quase_harness.runtime import Runtime
from quase_harness.training import Trainer, TrainingReport

_POINTER_RATE = 5e-4
_REFIT_RATE = 0.5  # of the backbone's, since those layers have already seen every pair
_QUESTIONS_AT_ONCE = 500  # bounds the memory that the windows of long pages take


def pretrain(
    model: QAModel, contexts: Iterable[Context], settings: PretrainSettings, runtime: Runtime
) -> TrainingReport:
    pairs: list[Pair] = []
    unusable = 0
    for asked in ask_all(model, contexts, settings):
        usable = list(asked.training_pairs())
        pairs += usable
        unusable += not usable
    if not pairs:
        raise UsageError(
            "No question has an answer that fits in one window; raise pretrain.max_length with --set."
        )

    for module in model.modules():
        if isinstance(module, Transformer):
            module.set_dropout(settings.dropout)
    first = [each.detach().to("cpu", copy=True) for each in model.backbone.parameters() if settings.rewind]
    report = _train(model, pairs, settings, runtime)
    if settings.rewind:
        with torch.no_grad():
            for weight, before in zip(model.backbone.parameters(), first, strict=True):
                weight.lerp_(before.to(weight.device), settings.rewind)
    if settings.refit_epochs:
        refitting = {"epochs": settings.refit_epochs, "backbone_epochs": 0, "added_rate": _REFIT_RATE}
        report += _train(model, pairs, settings.changed(refitting), runtime)
    if unusable:
        report.notes.append(
            f"{unusable:,} questions were not trained on: no window holds a whole answer to them."
        )
    return report


def _train(
    model: QAModel, pairs: Sequence[Pair], settings: PretrainSettings, runtime: Runtime
) -> TrainingReport:
    embeddings: nn.Embedding = model.backbone.model.get_input_embeddings()
    frozen: FrozenBackbone | None = None
    objective = Objective(model, pairs, settings).to(runtime.device)

    def before_epoch(epoch: int) -> None:
        nonlocal frozen
        tuned = settings.backbone_epochs is None or epoch < settings.backbone_epochs
        model.backbone.requires_grad_(tuned)
        embeddings.requires_grad_(tuned and settings.tune_embeddings)
        if not (tuned or settings.frozen_dropout):
            model.backbone.eval()
            frozen = frozen or FrozenBackbone(model, model.rows(pairs), settings.frozen_gb * 1e9, runtime)

    rate = settings.learning_rate * (settings.rate_width or model.backbone.width) / model.backbone.width
    return Trainer(
        model=objective,
        batches=lambda rng: shuffled_batches(pairs, settings, rng),
        loss=lambda batch: objective(batch, frozen),
        epochs=settings.epochs,
        schedule=settings.changed({"learning_rate": settings.added_rate * rate}),
        runtime=runtime,
        seed=settings.seed,
        own_rates=[(model.backbone, rate), (objective.pointer or nn.Identity(), _POINTER_RATE)],
        before_epoch=before_epoch,
    ).train()


def answer(model: QAModel, contexts: Sequence[Context], settings: PretrainSettings) -> list[str]:
    """The best span over all windows of each question's context."""
    answers: list[str] = []
    with progress.bar(sum(len(context.questions) for context in contexts)) as advance:
        for questions in batched(ask_all(model, contexts, settings), _QUESTIONS_AT_ONCE, strict=False):
            answers += _best_spans(model, questions, settings)
            advance(len(questions))
    return answers


def _best_spans(model: QAModel, questions: Sequence[Asked], settings: PretrainSettings) -> list[str]:
    # Pairs on one window go together, so that s-QuASE encodes it once.
    by_passage: dict[Passage, list[tuple[int, Pair]]] = {}
    for number, asked in enumerate(questions):
        for pair in asked.pairs:
            by_passage.setdefault(pair.passage, []).append((number, pair))
    pairs = [each for shared in by_passage.values() for each in shared]

    best = [(-math.inf, "")] * len(questions)
    costs = [cost(pair, settings) for _, pair in pairs]
    for indices in batching.fill(range(len(pairs)), costs, settings.batch_pairs):
        numbers, batch = zip(*(pairs[index] for index in indices), strict=True)
        spans = model.head.decode(model.ask(batch), settings.max_answer_length)
        for number, pair, (score, first, last) in zip(numbers, batch, spans, strict=True):
            offsets = questions[number].pieces.offsets[pair.passage.start :]
            text = questions[number].context.text[offsets[first, 0] : offsets[last, 1]].strip()
            best[number] = max(best[number], (score, text))
    return [text for _, text in best]
