"""A span-based QA-SRL parser, after FitzGerald et al. 2018. The encoder reads a sentence once."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from qasrl_core import BankTemplate, Inflections, inflect
from qasrl_core.annotation import Span, overlap
from quase_harness.data import Example
from quase_harness.encoding import Encoding
from quase_harness.models import TaskModel
from quase_harness.nn.biaffine import EdgeScorer
from quase_harness.nn.dropout import Dropout
from quase_harness.nn.ragged import Ints, Ragged, on_device, rows_of
from quase_harness.nn.recurrent import StackedBiLSTM
from quase_tasks.qasrl import ParserSettings, choices
from quase_tasks.qasrl.metric import alike
from quase_tasks.shared.predicates import Frames, PredicateDetector, PredicateMarker

_PRIOR = -5.0  # few spans are answers
_CANDIDATES = 40
_NEGLIGIBLE = 0.01
_WORDING_WEIGHT = 0.3


class SpanDetector(EdgeScorer):
    """A probability of its own for each pair of a first and a last word."""

    def scores(self, states: Ragged) -> tuple[Tensor, Tensor]:
        """Logits of [verbs, words, words], and which of them are spans."""
        logits = self(states.map(self.dependent).padded(), states.map(self.head).padded())
        return logits + _PRIOR, states.mask()[:, None].expand_as(logits).triu()

    def loss(self, states: Ragged, answers: Ints) -> Tensor:
        logits, real = self.scores(states)
        gold = torch.zeros_like(logits)
        gold[tuple(on_device(answers, gold.device))] = gold.new_ones(())
        return functional.binary_cross_entropy_with_logits(logits, gold, real.float(), reduction="sum")

    def decode(self, states: Ragged, threshold: float) -> list[list[Span]]:
        logits, real = self.scores(states)
        flat, words = logits.masked_fill(~real, -math.inf).flatten(1), logits.shape[-1]
        best, places = flat.topk(min(_CANDIDATES, words**2))
        return [
            _distinct(
                {(at // words, at % words + 1): p for p, at in zip(*row, strict=True) if p > _NEGLIGIBLE},
                threshold,
            )
            for row in zip(best.sigmoid().tolist(), places.tolist(), strict=True)
        ]


def _distinct(candidates: dict[Span, float], threshold: float) -> list[Span]:
    """The likeliest first. Doubt about an answer's ends spreads it over near copies, so those add up."""
    kept: list[Span] = []
    for span in candidates:
        free = not any(overlap(span, other) for other in kept)
        if free and sum(p for other, p in candidates.items() if alike(span, other)) > threshold:
            kept.append(span)
    return sorted(kept)


class QuestionWriter(nn.Module):
    """Chooses a frame, and then among the wordings that the grammar has for it."""

    def __init__(self, width: int, inner: int, dropout: float) -> None:
        super().__init__()
        self.span = nn.Sequential(nn.Linear(3 * width, 2 * inner), nn.GELU(), Dropout(dropout))
        self.frame = nn.Linear(2 * inner, len(choices.FRAMES))
        self.chosen = nn.Parameter(torch.zeros(len(choices.FRAMES), 2 * inner))
        self.wording = nn.Sequential(
            nn.Linear(2 * inner, inner), nn.GELU(), nn.Linear(inner, sum(choices.SIZES))
        )

    def _wordings(self, spans: Tensor, frames: Tensor) -> list[Tensor]:
        logits = self.wording(spans + self.chosen.index_select(0, frames))
        return list(logits.float().split(choices.SIZES, dim=-1))

    def loss(self, ends: Tensor, questions: Sequence[str]) -> Tensor:
        spans = self.span(ends)
        gold = on_device(list(map(choices.choices_of, questions)), ends.device).T
        logits = [self.frame(spans).float(), *self._wordings(spans, gold[0].clamp(min=0))]
        frame, *others = (
            functional.cross_entropy(*each, reduction="sum") for each in zip(logits, gold, strict=True)
        )
        return frame + _WORDING_WEIGHT * sum(others)

    def decode(self, ends: Tensor) -> list[tuple[list[int], list[list[float]]]]:
        """For each span, the arguments that `question_of` takes first."""
        spans = self.span(ends)
        frames = self.frame(spans).argmax(-1)
        chains, tails, *words = (each.cpu().numpy() for each in self._wordings(spans, frames))
        chosen = [frames.tolist()]
        for logits, allowed in ((chains, choices.ALLOWED_CHAINS), (tails, choices.ALLOWED_TAILS)):
            chosen.append(np.where([allowed[each] for each in chosen[0]], logits, -np.inf).argmax(1))
        return list(zip(np.stack(chosen, 1).tolist(), np.stack(words, 1).tolist(), strict=True))


class QASRLParser(TaskModel):
    def __init__(self, width: int, settings: ParserSettings) -> None:
        super().__init__()
        inner, dropout, self.threshold = settings.projection, settings.dropout, settings.threshold
        self.marker, self.detector = PredicateMarker(width, inner, dropout), PredicateDetector(width)
        self.lstm = StackedBiLSTM(inner, settings.hidden, 2, dropout)
        self.spans = SpanDetector(inner + 2 * settings.hidden, settings.hidden, dropout)
        self.questions = QuestionWriter(inner + 2 * settings.hidden, inner, dropout)

    def forward(self, frames: Frames, chosen: list[int]) -> Ragged:
        marked = self.marker(frames, chosen)
        return self.lstm(marked).map(lambda states: torch.cat([marked.values.float(), states], dim=-1))  # type: ignore[no-any-return]

    def loss(self, encoding: Encoding, examples: Sequence[Example]) -> Tensor:
        positions = [[verb["position"] for verb in example.target] for example in examples]
        frames = Frames(encoding.words().map(self.marker.norm), positions)
        gold = [verb["answers"] for example in examples for verb in example.target]

        def summed(chosen: list[int]) -> Tensor:
            states, answers = self(frames, chosen), _numbered([gold[frame] for frame in chosen])
            loss = self.spans.loss(states, answers)
            if questions := [question for frame in chosen for _, _, question in gold[frame]]:
                return loss + self.questions.loss(_ends(states, answers, frames.positions[chosen]), questions)
            return loss

        return frames.summed(summed) / max(1, len(gold)) + self.detector.loss(frames)

    def predict(self, encoding: Encoding, examples: Sequence[Example]) -> list[list[dict[str, Any]]]:
        given = [(example.given or {}).get("verbs") for example in examples]
        positions = [verbs and [at for at, _ in verbs] for verbs in given]
        frames = self.detector.frames(encoding.words().map(self.marker.norm), positions)
        tokens = [text.split() if isinstance(text := each.texts[0], str) else text for each in examples]
        prepositions = list(map(BankTemplate.prepositions_for, tokens))
        parsed: list[list[dict[str, Any]]] = [[] for _ in examples]
        for chosen in frames.passes:
            states = self(frames, chosen)
            spans = self.spans.decode(states, self.threshold)
            ends = _ends(states, _numbered(spans), frames.positions[chosen])
            asked = iter(self.questions.decode(ends) if len(ends) else ())
            for frame, answers in zip(chosen, spans, strict=True):
                sentence, at = frames.sentences[frame], int(frames.positions[frame])
                known = dict(given[sentence] or ()).get(at)
                forms = Inflections(*known) if known else inflect(tokens[sentence][at])
                answered = [
                    (*span, choices.question_of(*next(asked), forms, prepositions[sentence]))
                    for span in answers
                ]
                parsed[sentence].append({"position": at, "forms": forms, "answers": answered})
        return parsed


def _numbered(spans: Sequence[Sequence[Sequence[Any]]]) -> Ints:
    """[3, answers]: verb, first word and last word."""
    flat = [(verb, span[0], span[1] - 1) for verb, each in enumerate(spans) for span in each]
    return np.array(flat, dtype=np.int64).reshape(-1, 3).T


def _ends(states: Ragged, answers: Ints, positions: Ints) -> Tensor:
    """[answers, 3 * width]: the states of first word, last word and verb."""
    verb, first, last = answers
    rows = (states.starts[verb] + each for each in (first, last, positions[verb]))
    return torch.cat([rows_of(states.values, each) for each in rows], dim=-1)
