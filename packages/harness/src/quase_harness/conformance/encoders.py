"""Checks of an encoder, on the inputs that break most."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import torch

from quase_harness.checkpoint import Checkpoint
from quase_harness.conformance.checks import Check, require
from quase_harness.data import Context, Input, Question, length
from quase_harness.plugins import Encoder, QAEncoder
from quase_harness.registry import installed
from quase_harness.runtime import Runtime, seed_everything
from quase_harness.trained_encoder import TrainedEncoder

_SHORT: Input = [["Mia", "left", "Oslo"]]
_INPUTS: dict[str, Input] = {
    "a list of words, one of them invisible": [["Ana", "\u200b", "left", "Tromsø"]],
    "raw text": ["  The pilot  didn't leave."],
    "a pair": ["Who left?", ["Mia", "left", "Oslo"]],
    "a long document": [["ferry"] * 1200],
}
_CONTEXTS = [Context(f"{name} left Oslo.", [Question("Who left?", [(0, 3)])]) for name in ("Mia", "Ana")]


def checks(plugin: Encoder[Any], backbone: Checkpoint, scratch: Path) -> Iterator[Check]:
    runtime = Runtime.choose("cpu", "fp32")

    @cache
    def built() -> TrainedEncoder:
        seed_everything(0)
        settings = plugin.settings("fast", True)
        return TrainedEncoder(plugin, plugin.build(backbone, settings).eval(), backbone, settings, runtime)

    for name, texts in _INPUTS.items():
        yield f"gives a finite vector for each word of {name}", partial(_covers, built, texts)
    yield "gives the same vectors whatever else is in the batch", lambda: _ignores_the_batch(built())
    if isinstance(plugin, QAEncoder):
        yield "names a baseline that is installed", lambda: installed().encoders[plugin.baseline]
        yield "pre-trains, and answers with text of the context", lambda: _pretrains(plugin, built())
    yield "gives the same vectors after saving and loading", lambda: _survives(built(), scratch)


def _covers(built: Callable[[], TrainedEncoder], texts: Input) -> None:
    encoding = built().encode([texts])
    for segment, text in enumerate(texts):
        found = len(encoding.words(segment).values)
        require(found == length([text]), f"{length([text])} words got {found} vectors")


def _ignores_the_batch(encoder: TrainedEncoder) -> None:
    alone = encoder.encode([_SHORT]).vectors
    together = encoder.encode([_SHORT, [["ferry"] * 40]]).vectors[: len(alone)]
    require(
        torch.allclose(alone, together, atol=1e-3), "a short sentence's vectors changed beside a long one"
    )


def _pretrains(plugin: QAEncoder[Any], encoder: TrainedEncoder) -> None:
    report = plugin.pretrain(encoder.model, iter(_CONTEXTS), encoder.settings, encoder.runtime)
    require(report.items, "its report counts no QA pairs")
    encoder.model.eval()
    answers = encoder.answer_all(_CONTEXTS)
    require(len(answers) == len(_CONTEXTS), f"{len(_CONTEXTS)} questions got {len(answers)} answers")
    require(
        all(answer in each.text for answer, each in zip(answers, _CONTEXTS, strict=True)),
        f"it answered {answers}",
    )


def _survives(encoder: TrainedEncoder, folder: Path) -> None:
    encoder.save(folder)
    seed_everything(1)  # so that a weight that is not loaded shows
    model = encoder.plugin.load(folder, encoder.backbone, encoder.settings).eval()
    before, after = (each.encode([_SHORT]).vectors for each in (encoder, replace(encoder, model=model)))
    require(torch.allclose(before, after, atol=1e-5), "the vectors differ")
