"""The losses of Mu et al., equations 1 and 2, and a softmax over the document's phrases."""

import torch
from torch import Tensor, nn

from ske_core.model.network import LOWEST
from ske_core.model.settings import Schedule


def total_loss(logits: Tensor, gold: Tensor, real: Tensor, schedule: Schedule) -> Tensor:
    """The sum over a batch's windows. All tensors are [windows, phrases]; `real` is false for padding."""
    logits = logits.float().masked_fill(~real, LOWEST)
    if schedule.loss == "rank":
        scores = logits.sigmoid()
        hinge = (schedule.margin - (scores[:, :, None] - scores[:, None, :])).relu()
        loss = (hinge * (gold[:, :, None] & (real & ~gold)[:, None, :])).sum()
    else:
        weight = torch.tensor(schedule.positive_weight, device=logits.device)
        loss = nn.functional.binary_cross_entropy_with_logits(logits, gold.float(), pos_weight=weight, reduction="sum")
    if schedule.softmax_weight:
        surprise = -(logits.log_softmax(dim=1) * gold).sum(dim=1) / gold.sum(dim=1).clamp(min=1)
        loss = loss + schedule.softmax_weight * surprise.sum()
    return loss
