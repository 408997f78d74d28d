import pytest
import torch

from ske_core.model import layers


@pytest.mark.parametrize("traced", [False, True])
def test_groups_are_pooled_alike_in_a_batch_and_in_a_trace(monkeypatch, traced):
    monkeypatch.setattr(layers, "unpadded", lambda: traced)
    rows, group = torch.tensor([[[1.0, 6.0], [4.0, 4.0], [3.0, 2.0]]]), torch.tensor([[0, 1, 0]])
    most, mean = layers.group_pools(rows, group, torch.tensor([3]), 2)
    assert most.tolist() == [[[3, 6], [4, 4]]]
    assert mean.tolist() == [[[2, 4], [4, 4]]]
