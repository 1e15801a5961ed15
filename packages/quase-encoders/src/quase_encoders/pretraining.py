"""Further pre-training on QA pairs, and answering questions afterwards."""

from collections.abc import Iterable, Sequence

from torch import Tensor, nn

from quase_encoders.pairs import ask_all, cost, shuffled_batches
from quase_encoders.qa_model import Pair, QAModel
from quase_encoders.recipes import PretrainSettings
from quase_encoders.transformer import Transformer
from quase_harness import batching, progress
from quase_harness.data import Context
from quase_harness.errors import UsageError
from quase_harness.runtime import Runtime
from quase_harness.training import Trainer, TrainingReport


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
    embeddings: nn.Module = model.backbone.model.get_input_embeddings()

    def before_epoch(epoch: int) -> None:
        tuned = settings.backbone_epochs is None or epoch < settings.backbone_epochs
        model.backbone.requires_grad_(tuned)
        embeddings.requires_grad_(tuned and settings.tune_embeddings)

    def loss(batch: Sequence[Pair]) -> Tensor:
        return model.head.loss(model.ask(batch), [pair.answer for pair in batch])

    scale = (settings.rate_width or model.backbone.width) / model.backbone.width
    report = Trainer(
        model=model,
        batches=lambda rng: shuffled_batches(pairs, settings, rng),
        loss=loss,
        epochs=settings.epochs,
        schedule=settings.changed({"learning_rate": scale * settings.learning_rate}),
        runtime=runtime,
        seed=settings.seed,
        before_epoch=before_epoch,
    ).train()
    if unusable:
        report.notes.append(
            f"{unusable:,} questions were not trained on: no window holds a whole answer to them."
        )
    return report


def answer(model: QAModel, contexts: Iterable[Context], settings: PretrainSettings) -> list[str]:
    """The best span over all windows of each question's context."""
    questions = list(ask_all(model, contexts, settings))
    pairs = [pair for asked in questions for pair in asked.pairs]
    best: dict[int, tuple[float, str]] = {}
    with progress.bar(len(pairs)) as advance:
        for indices in batching.fill(range(len(pairs)), [cost(pair) for pair in pairs], settings.batch_pairs):
            batch = [pairs[index] for index in indices]
            spans = model.head.decode(model.ask(batch), settings.max_answer_length)
            for pair, (score, first, last) in zip(batch, spans, strict=True):
                asked = questions[pair.number]
                offsets = asked.pieces.offsets[pair.passage.start :]
                found = score, asked.context.text[offsets[first, 0] : offsets[last, 1]].strip()
                best[pair.number] = max(best.get(pair.number, found), found)
            advance(len(batch))
    return [best[number][1] if number in best else "" for number in range(len(questions))]
