"""Operations on padded batches, written so that padding changes no result.

ONNX graphs are traced from one window, which has no padding. There each operation takes a shorter way, since
a small network spends much of its time between the nodes of its graph.
"""

from typing import Any

import torch
from torch import Tensor, nn


def unpadded() -> bool:
    """Whether one window is being traced."""
    return torch.onnx.is_in_onnx_export()


def mask_of(sizes: Tensor, padded: Tensor) -> Tensor:
    """Which places along `padded`'s second dimension are real, as [batch, places]."""
    return torch.arange(padded.shape[1], device=sizes.device) < sizes[:, None]


def take(rows: Tensor, index: Tensor) -> Tensor:
    """`rows[b, index[b, i]]` for all b and i."""
    if unpadded():
        return nn.functional.embedding(index, _only(rows))
    offsets = torch.arange(rows.shape[0], device=rows.device)[:, None] * rows.shape[1]
    return nn.functional.embedding(index + offsets, rows.flatten(0, 1))


def range_means(rows: Tensor, begin: Tensor, end: Tensor) -> Tensor:
    """The mean of `rows[b, begin[b, i]:end[b, i]]`, through running sums in full precision."""
    rows = rows.float()
    sums = rows.cumsum(dim=1)
    total = take(sums, (end - 1).clamp(min=0)) - take(sums, begin) + take(rows, begin)
    return total / (end - begin).clamp(min=1)[..., None]


def mean_of(rows: Tensor, sizes: Tensor) -> Tensor:
    """The mean of each window's real rows, as [batch, 1, width]."""
    if unpadded():
        return torch.ones_like(rows[:, None, :, 0]) @ rows / sizes  # ONNX reduces this dimension slowly.
    return (rows * mask_of(sizes, rows)[..., None].float()).sum(dim=1, keepdim=True) / sizes[:, None, None]


def group_max(rows: Tensor, group: Tensor, start: Tensor) -> Tensor:
    """For each row of `start`, the maximum of itself and the rows that `group` assigns to it."""
    if unpadded():
        return _scatter(rows, group, start, "max")
    return start.scatter_reduce(1, group[..., None].expand_as(rows), rows, "amax")


def group_pools(rows: Tensor, group: Tensor, sizes: Tensor, groups: Any) -> tuple[Tensor, Tensor]:
    """The maximum and the mean of the real rows in each of `groups` groups. No value is below zero."""
    zeros = rows.new_zeros(rows.shape[0], groups, rows.shape[2])
    if unpadded():
        count = _scatter(torch.ones_like(rows[..., :1]), group, zeros[..., :1], "add")
        return group_max(rows, group, zeros), _scatter(rows, group, zeros, "add") / count
    real = mask_of(sizes, rows)
    rows = rows * real[..., None].to(rows.dtype)
    numbers = torch.arange(groups, device=rows.device)
    members = ((numbers[None, :, None] == group[:, None, :]) & real[:, None, :]).to(rows.dtype)
    mean = members @ rows / members.sum(dim=2, keepdim=True).clamp(min=1)
    return group_max(rows, group, zeros), mean.to(rows.dtype)


def _only(rows: Tensor) -> Tensor:
    """`rows[0]`, without a copy or a branch in the graph. The tracer warns of the fixed width, which is meant."""
    return rows.reshape(-1, int(rows.shape[2]))


class _ScatterRows(torch.autograd.Function):
    """ONNX's scatter of whole rows. Left to itself, the exporter scatters value by value."""

    @staticmethod
    def forward(_: Any, start: Tensor, index: Tensor, rows: Tensor, reduction: str) -> Tensor:
        return start.scatter_reduce(0, index.expand_as(rows), rows, {"max": "amax", "add": "sum"}[reduction])

    @staticmethod
    def symbolic(graph: Any, start: Any, index: Any, rows: Any, reduction: str) -> Any:
        return graph.op("ScatterND", start, index, rows, reduction_s=reduction)


def _scatter(rows: Tensor, group: Tensor, start: Tensor, reduction: str) -> Tensor:
    apply: Any = _ScatterRows.apply
    result: Tensor = apply(_only(start), group.reshape(-1, 1), _only(rows), reduction)
    return result[None]


class BiLstm(nn.Module):
    """Two LSTMs in place of a bidirectional one: the backward one must start at the text's end, not the padding's."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(inputs, hidden, batch_first=True)
        self.backwards = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, rows: Tensor, sizes: Tensor) -> Tensor:
        mirrored = (sizes[:, None] - 1 - torch.arange(rows.shape[1], device=rows.device)).clamp(min=0)
        backwards = take(self.backwards(take(rows, mirrored))[0], mirrored)
        return torch.cat([self.forwards(rows)[0], backwards], dim=-1)
