"""Trains and runs small models over propositions, on one encoder's frozen word vectors."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from quase_harness import batching, progress
from quase_harness.nn.ragged import Ragged
from quase_harness.runtime import seed_everything
from quase_harness.settings import TaskSettings
from quase_harness.trained_encoder import TrainedEncoder
from quase_harness.training import Trainer
from quase_tasks.qasrl_tools.propbank import Proposition
from quase_tasks.shared.predicates import Frames, PredicateMarker

INNER, HIDDEN, DROPOUT = 128, 64, 0.2
_WORDS_AT_ONCE = 2000


class PropositionModel(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.marker = PredicateMarker(width, INNER, DROPOUT)

    def marked(self, words: Ragged, batch: Sequence[Proposition]) -> Ragged:
        frames = Frames(words.map(self.marker.norm), [[each.position] for each in batch])
        marked: Ragged = self.marker(frames, list(range(len(batch))))
        return marked

    def loss(self, words: Ragged, batch: Sequence[Proposition]) -> Tensor:
        raise NotImplementedError


class Learner:
    def __init__(self, encoder: TrainedEncoder, settings: TaskSettings) -> None:
        self._encoder, self._settings = encoder, settings
        self._vectors: dict[tuple[str, ...], Tensor] = {}

    def train[M: PropositionModel](
        self, label: str, build: Callable[[int], M], propositions: Sequence[Proposition]
    ) -> M:
        """`build` takes the vectors' width."""
        lengths, budget = self._encode(propositions), self._settings.batch_words
        seed_everything(0)
        model = build(self._vectors[propositions[0].words].shape[-1]).to(self._encoder.runtime.device)
        with progress.step(label):
            Trainer(
                model=model,
                batches=lambda rng: [
                    [propositions[row] for row in rows] for rows in batching.by_length(lengths, budget, rng)
                ],
                loss=lambda batch: model.loss(self._words(batch), batch),
                epochs=self._settings.epochs_for(len(batching.by_length(lengths, budget))),
                schedule=self._settings,
                runtime=self._encoder.runtime,
                seed=0,
            ).train()
        return model

    def apply[T](
        self,
        method: Callable[[Ragged, Sequence[Proposition]], Sequence[T]],
        propositions: Sequence[Proposition],
    ) -> list[T]:
        found: dict[int, T] = {}
        with torch.no_grad():
            for rows in batching.by_length(self._encode(propositions), _WORDS_AT_ONCE):
                batch = [propositions[row] for row in rows]
                found.update(zip(rows, method(self._words(batch), batch), strict=True))
        return [found[row] for row in range(len(propositions))]

    def _encode(self, propositions: Sequence[Proposition]) -> list[int]:
        """Returns their lengths."""
        new = [
            words
            for words in dict.fromkeys(each.words for each in propositions)
            if words not in self._vectors
        ]
        for rows in batching.by_length(list(map(len, new)), _WORDS_AT_ONCE):
            words = self._encoder.encode([[new[row]] for row in rows]).words()
            self._vectors.update(
                zip((new[row] for row in rows), words.values.split(words.lengths.tolist()), strict=True)
            )
        return [len(each.words) for each in propositions]

    def _words(self, batch: Sequence[Proposition]) -> Ragged:
        vectors = torch.cat([self._vectors[each.words] for each in batch]).float()
        return Ragged(vectors, np.array([len(each.words) for each in batch]))
