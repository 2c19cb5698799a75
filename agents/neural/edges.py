"""Passing rows of units along the edges of a graph, which are an array of [edge, 2]."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from pyragym.envs.compiled import lanes
from pyragym.envs.compiled.jit import Array, entry


def from_each(targets: Array) -> Array:
    """Edges from 0, 1, 2 and so on."""
    return np.stack([np.arange(len(targets)), targets], 1, dtype=np.int32)


def take(units: Tensor, nodes: Array) -> Tensor:
    return add_along(units.new_zeros(len(nodes), units.shape[1]), units, from_each(nodes)[:, ::-1])


def add_along(totals: Tensor, messages: Tensor, edges: Array) -> Tensor:
    """Add each edge's source in `messages` to its target in `totals`, in place."""
    if totals.is_cpu:  # where torch takes several times as long
        return _AddAlong.apply(totals, messages, edges)  # type: ignore[no-untyped-call, no-any-return]
    return add_along_by_torch(totals, messages, edges)


def add_along_by_torch(totals: Tensor, messages: Tensor, edges: Array) -> Tensor:
    sources, targets = torch.from_numpy(edges.T.copy()).to(totals.device)
    return totals.index_add_(0, targets, messages.index_select(0, sources))


class _AddAlong(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, totals: Tensor, messages: Tensor, edges: Array) -> Tensor:
        context.mark_dirty(totals)
        context.edges, context.shape = edges, messages.shape
        _add_rows(totals.detach().numpy(), messages.detach().numpy(), *edges.T)
        return totals

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> Any:
        """A gradient goes back along the same edges."""
        (gradient,), (sources, targets) = gradients, context.edges.T
        back = gradient.new_zeros(context.shape)
        _add_rows(back.numpy(), gradient.contiguous().numpy(), targets, sources)
        return gradient, back, None


@entry
def _add_rows(totals: Array, messages: Array, sources: Array, targets: Array) -> None:
    blocks, rest = divmod(totals.shape[1], lanes.LANES)
    for edge in range(len(sources)):
        source, target = sources[edge], targets[edge]
        if rest:
            for unit in range(totals.shape[1]):
                totals[target, unit] += messages[source, unit]
        else:
            for block in range(blocks):
                message = lanes.load(messages, source * blocks + block)
                total = lanes.load(totals, target * blocks + block)
                lanes.store(totals, target * blocks + block, lanes.add(total, message))
