"""BERT's block, on the weights of a transformers layer, in as few passes over memory as it takes.

Queries, keys and values come from one product, and activations stay in the precision of the products.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn
from torch.nn import functional

from quase_encoders.packing import Packing
from quase_harness.nn.ragged import Ints, rows_of
from quase_harness.runtime import has_native_bf16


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
        projected = _linear(states, *self.projections).view(len(states), 3, self.heads, -1)
        rate = self.attention_dropout.p * self.attention_dropout.training
        attended = packing.attend(projected, rate, None).flatten(1)
        if kept is not None:
            states, attended = rows_of(states, kept), rows_of(attended, kept)
        return (compiled() if states.is_cuda and attended.requires_grad else finish)(self, states, attended)


def finish(block: Block, states: Tensor, attended: Tensor) -> Tensor:
    """All that follows attention."""
    states = _norm(states + block.mix_dropout(_linear(attended, block.mix)), block.mix_norm)
    widened = block.activation(_linear(states, block.up))
    return _norm(states + block.down_dropout(_linear(widened, block.down)), block.down_norm)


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


def _linear(states: Tensor, *layers: nn.Linear) -> Tensor:
    """The layers' outputs side by side."""
    bias = _joined([layer.bias for layer in layers], states.dtype)
    quick = states.is_cpu and states.dtype == torch.bfloat16 and _has_onednn()
    if quick and not torch.is_grad_enabled():
        return _onednn_linear(states, _laid_out(layers), bias)
    weight = _joined([layer.weight for layer in layers], states.dtype)
    return (_QuickLinear.apply if quick else functional.linear)(states, weight, bias)


def _onednn_linear(states: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """It adds the bias inside the product, where torch first fills the output with it."""
    return torch.ops.mkldnn._linear_pointwise(states, weight, bias, "none", [], "")  # type: ignore[no-any-return]


class _QuickLinear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, states: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        context.save_for_backward(states, weight)
        return _onednn_linear(states, weight, bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor | None, Tensor]:
        states, weight = context.saved_tensors
        return (
            gradient @ weight,
            gradient.T @ states if context.needs_input_grad[1] else None,
            gradient.sum(0),
        )


def _joined(weights: Sequence[Tensor], dtype: torch.dtype) -> Tensor:
    return torch.cat([each.to(dtype) for each in weights]) if weights[1:] else weights[0].to(dtype)


@cache
def _has_onednn() -> bool:
    return torch.backends.mkldnn.is_available() and has_native_bf16("cpu")


_LAID_OUT: WeakKeyDictionary[nn.Module, tuple[list[int], Tensor, Tensor]] = WeakKeyDictionary()
_USUAL_ROWS = 1024


def _laid_out(layers: Sequence[nn.Linear]) -> Tensor:
    """The weights in bf16 and in the kernel's own order, kept for as long as they do not change."""
    weights = [layer.weight for layer in layers]
    # A fused optimiser leaves a tensor's version as it was, so the first rows are compared too.
    versions = [0 if each.is_inference() else each._version for each in weights]
    rows = torch.cat([each[0] for each in weights])
    known = _LAID_OUT.get(layers[0])
    if not (known and known[0] == versions and torch.equal(known[1], rows)):
        ordered = torch.ops.mkldnn._reorder_linear_weight(_joined(weights, torch.bfloat16), _USUAL_ROWS)
        known = _LAID_OUT[layers[0]] = (versions, rows, ordered)
    return known[2]
