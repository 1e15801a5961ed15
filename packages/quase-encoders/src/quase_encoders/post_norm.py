"""BERT's block, on the weights of a transformers layer, in as few passes over memory as it takes.

Queries, keys and values come from one product, and activations stay in the precision of the products.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from quase_encoders.linear import linear
from quase_encoders.packing import Packing
from quase_harness.nn.ragged import Ints, rows_of


class Block(NamedTuple):
    heads: int
    projections: Sequence[nn.Linear]
    attention_dropout: nn.Dropout
    mix: nn.Linear
    mix_dropout: nn.Module
    mix_norm: nn.LayerNorm
    up: nn.Linear
    activation: Callable[[Tensor], Tensor]
    down: nn.Linear
    down_dropout: nn.Module
    down_norm: nn.LayerNorm

    def __call__(self, states: Tensor, packing: Packing, kept: Ints | None = None) -> Tensor:
        """[rows, width]. Past attention, only the `kept` rows are computed, if they are given."""
        projected = linear(states, *self.projections).view(len(states), 3, self.heads, -1)
        rate = self.attention_dropout.p * self.attention_dropout.training
        attended = packing.attend(projected, rate, None).flatten(1)
        if kept is not None:
            states, attended = rows_of(states, kept), rows_of(attended, kept)
        return (compiled() if states.is_cuda and attended.requires_grad else finish)(self, states, attended)


def finish(block: Block, states: Tensor, attended: Tensor) -> Tensor:
    """All that follows attention."""
    states = _norm(states + block.mix_dropout(linear(attended, block.mix)), block.mix_norm)
    widened = block.activation(linear(states, block.up))
    return _norm(states + block.down_dropout(linear(widened, block.down)), block.down_norm)


@cache
def compiled() -> Callable[[Block, Tensor, Tensor], Tensor]:
    """One graph for every block and number of rows. On a CPU it would take longer to build than it saves."""
    function = torch.compile(finish, dynamic=True)
    return torch._dynamo.config.patch(suppress_errors=True)(function)  # type: ignore[no-any-return]


def blocks_of(model: Any) -> list[Block]:
    """Empty if the model is of another design."""
    config = model.config
    if config.model_type == "distilbert":
        return [_of_distilbert(layer, config.num_attention_heads) for layer in model.transformer.layer]
    if config.model_type in ("bert", "camembert", "electra", "roberta", "xlm-roberta"):
        return [_of_bert(layer, config.num_attention_heads) for layer in model.encoder.layer]
    return []


def _of_bert(layer: Any, heads: int) -> Block:
    attention, mix, up, down = layer.attention.self, layer.attention.output, layer.intermediate, layer.output
    return Block(
        heads,
        (attention.query, attention.key, attention.value),
        attention.dropout,
        mix.dense,
        mix.dropout,
        mix.LayerNorm,
        up.dense,
        up.intermediate_act_fn,
        down.dense,
        down.dropout,
        down.LayerNorm,
    )


def _of_distilbert(layer: Any, heads: int) -> Block:
    attention, wide = layer.attention, layer.ffn
    return Block(
        heads,
        (attention.q_lin, attention.k_lin, attention.v_lin),
        attention.dropout,
        attention.out_lin,
        nn.Identity(),
        layer.sa_layer_norm,
        wide.lin1,
        wide.activation,
        wide.lin2,
        wide.dropout,
        layer.output_layer_norm,
    )


def _norm(states: Tensor, norm: nn.LayerNorm) -> Tensor:
    # Only the CPU takes bf16 vectors with fp32 weights.
    return norm(states if states.is_cpu else states.float()).to(states.dtype)  # type: ignore[no-any-return]
