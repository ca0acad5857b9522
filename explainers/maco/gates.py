"""Smoother gradients through an unchanged network.

A ReLU's gradient switches on and off with the least change of the picture, so most of one crop's gradient is noise
that only many crops average away. Here a unit passes gradient by how nearly it fires, and max pooling passes it to its
whole window. A gate that scales whole channels, as in squeeze-and-excitation, counts as a constant: its gradient is the
same all over the crop, and drowns the subject's. Every value of the forward pass stays exactly the network's own.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode

_RELUS = (functional.relu, torch.relu, Tensor.relu)
_SWISHES = (functional.silu, functional.hardswish)
_SIGMOIDS = (torch.sigmoid, Tensor.sigmoid, functional.sigmoid, functional.hardsigmoid)
_PRODUCTS = (torch.mul, Tensor.mul)
_SUMS = (torch.add, Tensor.add, Tensor.add_)


class SoftGates(TorchFunctionMode):
    """Softens the gradients of ReLUs, SiLUs and max pooling in whatever runs inside `with SoftGates(softness):`."""

    def __init__(self, softness: float, branch_share: float = 1) -> None:
        """`softness` is the gates' width, relative to the typical size of each layer's values.

        A ReLU that follows no sum passes only the share `branch_share`. That favours a residual network's shortcuts
        over its branches, which add most of the noise. So does a residual branch with a GELU in it. A GELU is not
        softened, and attention is left exact, since either change draws worse pictures.
        """
        super().__init__()
        self._softness, self._branch_share = softness, branch_share
        self._latest_sum: Tensor | None = None
        self._latest_sigmoid: Any = None
        self._latest: Any = None
        self._in_gelu_branch = False

    def __torch_function__(
        self, function: Callable[..., Any], types: Any, args: Sequence[Any] = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        kwargs = kwargs or {}
        if function in _RELUS and args and args[0].requires_grad:
            share = 1 if args[0] is self._latest_sum else self._branch_share
            return _SoftGate.apply(args[0], functional.relu, self._softness, share, kwargs.get("inplace", False))
        if function in _SWISHES and args and args[0].requires_grad and _is_map(args[0]):
            return _SoftGate.apply(args[0], function, self._softness, 1, kwargs.get("inplace", False))
        if function in _PRODUCTS and len(args) == 2 and any(map(_is_map, args)):
            args = [term.detach() if term is self._latest_sigmoid and not _is_map(term) else term for term in args]
        if function is functional.max_pool2d and len(args) > 1 and args[0].requires_grad:
            exact = function(args[0].detach(), *args[1:], **kwargs)
            geometry = {name: kwargs[name] for name in ("stride", "padding", "ceil_mode") if name in kwargs}
            even = functional.avg_pool2d(*args[:2], **geometry)
            if even.shape == exact.shape:
                return exact + (even - even.detach())
        if function in _SUMS and self._in_gelu_branch and self._branch_share != 1 and len(args) > 1:
            self._damp_branch(*args[:2])
        result = function(*args, **kwargs)
        if function in _SUMS:
            self._latest_sum = result
        if function in _SIGMOIDS:
            self._latest_sigmoid = result
        if isinstance(result, Tensor):
            self._latest = result
        self._in_gelu_branch |= function is functional.gelu
        return result

    def _damp_branch(self, first: Any, second: Any) -> None:
        """If these two terms of a sum are a branch and its shortcut, scale the gradient of the one just computed."""
        if all(isinstance(term, Tensor) and term.requires_grad for term in (first, second)):
            self._in_gelu_branch = False
            if self._latest is first or self._latest is second:
                self._latest.register_hook(partial(torch.mul, other=self._branch_share))


def _is_map(values: Any) -> bool:
    """Whether it is a batch of feature maps with more than one cell."""
    return isinstance(values, Tensor) and values.ndim == 4 and values.shape[2] * values.shape[3] > 1


class _SoftGate(torch.autograd.Function):
    """A ReLU or its like, whose gradient is a wide sigmoid of its input."""

    @staticmethod
    def forward(
        context: Any, values: Tensor, gate: Callable[..., Tensor], softness: float, share: float, in_place: bool
    ) -> Tensor:
        sample = values[:, :, ::3, ::3] if values.ndim == 4 else values
        # Each crop by itself, so that a picture doesn't depend on the others in its batch.
        width = softness * sample.abs().mean(dim=tuple(range(1, values.ndim)), keepdim=True) + 1e-12
        gates = (values / width).sigmoid_()
        context.save_for_backward(gates if share == 1 else gates.mul_(share))
        if in_place:
            context.mark_dirty(values)
        return gate(values, inplace=in_place)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None, None, None]:
        return context.saved_tensors[0] * gradients[0], None, None, None, None
