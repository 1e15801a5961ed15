"""s-QuASE (Figure 1a): sentence and question are encoded apart, and meet only in the interaction layer.

Departures from the authors' release:
- Padding takes no part in the attention flow or in the answer's softmax.
- That softmax covers the sentence's pieces, not the question's as well.
- The best span is found exactly, by the sum of its logits, not among 20 x 20 by summed probabilities.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from quase_encoders.alignment import Row
from quase_encoders.backbone import Backbone
from quase_encoders.qa_model import Pair, QAModel, numbered
from quase_encoders.recipes import SQuASESettings
from quase_encoders.transformer import Blocks
from quase_harness.nn.attention_flow import AttentionFlow
from quase_harness.nn.dropout import Dropout
from quase_harness.nn.mixing import select_layers
from quase_harness.nn.ragged import Ragged, ranges, rows_of
from quase_harness.settings import Layers

_MLP_WIDTH = 512


class QuestionFlow(AttentionFlow):
    """BiDAF's roles are swapped: it is the question that is enriched, and then projected back."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__(width)
        projection = nn.Linear(4 * width, width)
        nn.init.normal_(projection.weight, std=0.02)
        nn.init.zeros_(projection.bias)
        self.project = nn.Sequential(projection, nn.Tanh(), nn.LayerNorm(width), Dropout(dropout))

    def forward(self, enriched: Ragged, other: Ragged) -> Ragged:
        return super().forward(enriched, other).map(self.project)


class MLPInteraction(nn.Module):
    """The first layer, over [h(S)_j ; the question's mean vector]; the answer head is the second.

    The paper does not say what its MLP reads.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.piece, self.question = nn.Linear(width, _MLP_WIDTH), nn.Linear(width, _MLP_WIDTH, bias=False)

    def forward(self, passages: Ragged, questions: Ragged) -> Ragged:
        asked = rows_of(self.question(questions.mean()), passages.owners)
        return passages.map(lambda pieces: (self.piece(pieces) + asked).relu())


class SQuASE(QAModel):
    reads_pairs_apart = True  # h(S) depends on S alone

    def __init__(self, backbone: Backbone, settings: SQuASESettings) -> None:
        super().__init__(backbone, _MLP_WIDTH if settings.interaction_blocks == 0 else None)
        width, depth = backbone.width, settings.modelling_blocks
        self.sentence_modelling = Blocks.new(backbone.model, depth) if depth else None
        self.question_modelling = Blocks.new(backbone.model, depth) if depth else None
        self.attention_flow = QuestionFlow(width, 2 * settings.dropout) if settings.attention_flow else None
        self.mlp = MLPInteraction(width) if settings.interaction_blocks == 0 else None
        self._question_type = 0
        if self.mlp is not None:
            return
        config = backbone.model.config
        blocks = settings.interaction_blocks or max(config.num_hidden_layers // 3, 1)
        copied = settings.copy_interaction and Blocks.stack_of(backbone.model, blocks)
        if copied and settings.interaction_below and blocks < config.num_hidden_layers:
            self.asked_layer = -blocks - 1
            # The question as a pair's second text, which is how the blocks have learned to tell two apart.
            self._question_type = int(backbone.takes_types)
        # Copied blocks with no other way to tell the texts apart would wait long for 0.02 to grow.
        large = settings.copy_interaction and not self._question_type
        self.segments = nn.Parameter((0.2 if large else 0.02) * torch.randn(2, width))
        if settings.copy_interaction:
            # Copied blocks already expect the backbone's vectors as they are.
            self.join: nn.Module = nn.Identity()
            self.interaction = Blocks.copied(backbone.model, blocks)
        else:
            self.join = nn.Sequential(nn.LayerNorm(width), Dropout(settings.dropout))
            self.interaction = Blocks.new(backbone.model, blocks)

    def read(self, rows: Sequence[Row], layers: Layers) -> Tensor:
        if self.sentence_modelling is None:
            return super().read(rows, layers)
        every_layer = partial(select_layers, layers="learned")
        below = self.backbone.read(rows, every_layer)  # [pieces, layers, d]
        top = replace(below, values=below.values[:, -1])
        above = self.sentence_modelling.transform(top, every_layer)
        return select_layers([*below.values.unbind(1), *above.values.unbind(1)], layers)

    def room(self, question: int, limit: int) -> int:
        return limit - len(self.backbone.aligner.single)

    def rows(self, pairs: Sequence[Pair]) -> list[Row]:
        """Each sentence once, however many questions it has, and then the questions."""
        fill = self.backbone.aligner.single.fill
        questions = [fill(pair.question) for pair in pairs]
        for row in questions:
            row.types[1:] += self._question_type
        return [*(fill(passage.ids) for passage in numbered(pairs)[0]), *questions]

    def interact(self, pairs: Sequence[Pair], rows: Sequence[Row], states: Ragged) -> Ragged:
        distinct, owners = numbered(pairs)
        sentences, questions = states.take(range(len(distinct))), states.take(range(len(distinct), len(rows)))
        if self.attention_flow is not None:
            questions = self.attention_flow(questions, sentences.take(owners))  # it reads S, not h(S)
        if self.sentence_modelling is not None and self.question_modelling is not None:
            sentences = self.sentence_modelling.transform(sentences)  # h(S)
            questions = self.question_modelling.transform(questions)  # h(Q|S)

        lengths, first = np.array([len(pair.passage.ids) for pair in pairs]), rows[0].starts[0]
        if self.mlp is not None:
            hidden: Ragged = self.mlp(sentences.cut(sentences.starts[owners] + first, lengths), questions)
            return hidden
        questions = replace(questions, values=questions.values + self.segments[0])
        sentences = replace(sentences, values=sentences.values + self.segments[1])
        both = questions.joined(sentences.take(owners))
        passages = ranges(both.starts + questions.lengths + first, lengths)
        inputs = {"inputs_embeds": self.join(both.values)}
        return Ragged(self.interaction.top_rows(inputs, both.lengths, passages), lengths)
