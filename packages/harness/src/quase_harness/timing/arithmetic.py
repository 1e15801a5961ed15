"""The matrix products that a piece of work holds, and the rate at which the device can do them."""

import timeit
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from quase_harness.runtime import Runtime

aten = torch.ops.aten

_ROWS, _WIDTH = 1024, 768


def matmul_rate(runtime: Runtime) -> float:
    """Floating-point operations a second, at best, on the shape of BERT-base's widest layer."""
    rows, width = (each * (1 if runtime.kind == "cpu" else 8) for each in (_ROWS, _WIDTH))
    states, weights = (
        torch.full((count, width), 0.1, dtype=runtime.dtype, device=runtime.device)
        for count in (rows, 4 * width)
    )
    seconds = min(timeit.repeat(lambda: (states @ weights.T)[0, 0].item(), repeat=10, number=1))
    return 2 * rows * weights.numel() / seconds


class Products(TorchDispatchMode):
    """Counts the operations in linear layers, and in LSTMs and convolutions that train; not in attention."""

    flops = 0

    def __torch_dispatch__(
        self,
        func: Callable[..., Any],
        types: Any,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        if func in (aten.mm.default, aten.addmm.default):
            self.flops += 2 * args[-2].numel() * args[-1].shape[1]
        elif str(func) == "mkldnn._linear_pointwise.default":
            self.flops += 2 * args[0].shape[0] * args[1].numel()
        # A backward pass takes twice the forward pass, which is counted with it.
        elif func in (aten.mkldnn_rnn_layer_backward.default, aten._cudnn_rnn_backward.default):
            weights = args[1] if isinstance(args[1], list) else args[1:3]
            self.flops += 6 * args[0][..., 0].numel() * sum(each.numel() for each in weights)
        elif func is aten.convolution_backward.default:
            self.flops += 6 * args[0].numel() * args[2][0].numel()
        return func(*args, **(kwargs or {}))
