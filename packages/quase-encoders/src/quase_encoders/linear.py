"""Linear layers side by side, through oneDNN's bf16 kernel where the CPU has one."""

from collections.abc import Sequence
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn
from torch.nn import functional

from quase_harness.runtime import has_native_bf16


def linear(states: Tensor, *layers: nn.Linear) -> Tensor:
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
