"""Answer identification by a fine-tuned encoder, which scores each word for lying inside an answer."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from qasrl_core import QA
from qasrl_core.baselines.features import ParsedVerb
from quase_harness import batching
from quase_harness.checkpoint import Checkpoint
from quase_harness.models import EncoderModel
from quase_harness.nn.ragged import Ragged, on_device
from quase_harness.plugins import QAEncoder
from quase_harness.registry import installed
from quase_harness.runtime import Runtime, seed_everything
from quase_harness.settings import Schedule
from quase_harness.training import Trainer
from quase_tasks.shared.layers import normalised

Asked = Sequence[tuple[ParsedVerb, QA]]

_EPOCHS, _BATCH_WORDS, _ENCODER_RATE = 2, 800, 5e-5
_OWN_WEIGHT = 3  # which makes the two losses about as large
_MARK = "#"  # follows the verb, which a sentence may hold twice


class Pointer(nn.Module):
    def __init__(self, encoder: EncoderModel) -> None:
        super().__init__()
        width = encoder([[_MARK]]).vectors.shape[-1]
        self.encoder, self.score = encoder, normalised(width, 0.1).append(nn.Linear(width, 1))

    def forward(self, asked: Asked) -> Ragged:
        """A logit for each word of each question's sentence."""
        inputs = [(qa.question, _marked(verb)) for verb, qa in asked]
        words: Ragged = self.encoder(inputs).words(1)
        return words.map(lambda vectors: self.score(vectors)[:, 0].float())

    def loss(self, asked: Asked) -> Tensor:
        """Each word's own, and that of the one word chosen, for which any answer's will do."""
        logits: Ragged = self(asked)
        inside = [word in qa.words for verb, qa in asked for word in range(len(verb.sentence.tokens))]
        right = on_device(inside, logits.values.device)
        chosen = logits.map(lambda values: values.masked_fill(~right, -torch.inf))
        among_all, among_right = (each.padded(-torch.inf).logsumexp(1) for each in (logits, chosen))
        own = functional.binary_cross_entropy_with_logits(logits.values, right.float())
        return (among_all - among_right).mean() + _OWN_WEIGHT * own


def point(train: Asked, test: Asked, backbone: str, runtime: Runtime) -> list[int]:
    """A word for each test question."""
    seed_everything(0)
    plugin = installed().encoders[QAEncoder.baseline]
    model = Pointer(plugin.build(Checkpoint.resolve(backbone), plugin.settings("fast", False)))
    lengths = _lengths(train)
    Trainer(
        model=model.to(runtime.device),
        batches=lambda rng: batching.by_length(lengths, _BATCH_WORDS, rng),
        loss=lambda batch: model.loss([train[index] for index in batch]),
        epochs=_EPOCHS,
        schedule=Schedule(),
        runtime=runtime,
        seed=0,
        own_rates=[(model.encoder, _ENCODER_RATE)],
    ).train()
    with torch.no_grad(), runtime.autocast():
        batches = batching.fill(range(len(test)), _lengths(test), _BATCH_WORDS)
        scores = (model([test[index] for index in batch]).padded(-torch.inf) for batch in batches)
        return [word for each in scores for word in each.argmax(1).tolist()]


def _marked(verb: ParsedVerb) -> list[str]:
    return [word + _MARK * (at == verb.predicate.index) for at, word in enumerate(verb.sentence.tokens)]


def _lengths(asked: Asked) -> list[int]:
    return [len(qa.question.split()) + len(verb.sentence.tokens) for verb, qa in asked]
