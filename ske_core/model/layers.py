"""Operations on padded batches, written so that padding changes no result and ONNX can express them."""

import torch
from torch import Tensor, nn


def mask_of(sizes: Tensor, padded: Tensor) -> Tensor:
    """Which places along `padded`'s second dimension are real, as [batch, places]."""
    return torch.arange(padded.shape[1], device=sizes.device) < sizes[:, None]


def take(rows: Tensor, index: Tensor) -> Tensor:
    """`rows[b, index[b, i]]` for all b and i."""
    offsets = torch.arange(rows.shape[0], device=rows.device)[:, None] * rows.shape[1]
    return nn.functional.embedding(index + offsets, rows.flatten(0, 1))


def range_means(rows: Tensor, begin: Tensor, end: Tensor) -> Tensor:
    """The mean of `rows[b, begin[b, i]:end[b, i]]`, through running sums in full precision."""
    rows = rows.float()
    sums = rows.cumsum(dim=1)
    total = take(sums, (end - 1).clamp(min=0)) - take(sums, begin) + take(rows, begin)
    return total / (end - begin).clamp(min=1)[..., None]


def masked_mean(rows: Tensor, mask: Tensor) -> Tensor:
    weights = mask[..., None].float()
    return (rows * weights).sum(dim=1, keepdim=True) / weights.sum(dim=1, keepdim=True)


def group_max(rows: Tensor, group: Tensor, start: Tensor) -> Tensor:
    """For each row of `start`, the maximum of itself and the rows that `group` assigns to it."""
    return start.scatter_reduce(1, group[..., None].expand_as(rows), rows, "amax")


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
