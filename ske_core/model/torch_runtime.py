"""Runs the network in torch: the reference on a CPU, and the fast path on a GPU."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any

import torch
from torch import Tensor, nn

from ske_core.documents import Floats
from ske_core.model.windows import INPUTS, Window, collate

_WINDOWS_SORTED = 256
"""A fraction of a shard, so that cutting the next windows overlaps with running these."""
_PAD_TO = 32


def tensors(windows: Sequence[Window], device: torch.device) -> list[Tensor]:
    """The network's inputs, on its device."""
    batch = collate(windows, _PAD_TO)
    return [torch.from_numpy(batch[name]).to(device) for name in INPUTS]


def batches_by_budget(windows: Sequence[Window], budget: int) -> Iterator[list[int]]:
    """Indexes of windows of like length, at most `budget` padded pieces a batch, or one window."""
    batch: list[int] = []
    for index in sorted(range(len(windows)), key=lambda index: len(windows[index].pieces)):
        if batch and (len(batch) + 1) * len(windows[index].pieces) > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


class TorchRuntime:
    """`half` is the type to compute in, or None for full precision. `budget` is in pieces a batch."""

    def __init__(self, network: nn.Module, device: torch.device, half: torch.dtype | None, budget: int) -> None:
        self._network, self._device, self._half, self._budget = network.to(device), device, half, budget

    def logits(self, windows: Iterable[Window]) -> Iterator[Floats]:
        """Each window's logits, in order. The next windows are cut while a thread keeps the device busy."""
        source = iter(windows)
        with ThreadPoolExecutor(1) as executor:
            running: Any = None
            while pool := list(islice(source, _WINDOWS_SORTED)):
                finished, running = running, executor.submit(self._run_pool, pool)
                yield from finished.result() if finished else ()
            yield from running.result() if running else ()

    def _run_pool(self, windows: list[Window]) -> list[Floats]:
        results: dict[int, Floats] = {}
        for batch in batches_by_budget(windows, self._budget):
            results.update(zip(batch, self._run([windows[index] for index in batch]), strict=True))
        return [results[index] for index in range(len(windows))]

    def _run(self, windows: list[Window]) -> list[Floats]:
        try:
            with torch.inference_mode(), torch.autocast(self._device.type, self._half, enabled=self._half is not None):
                logits = self._network(*tensors(windows, self._device)).float().cpu().numpy()
            return [row[: len(window.phrases)] for row, window in zip(logits, windows, strict=True)]
        except torch.OutOfMemoryError:
            if len(windows) == 1:
                raise
        # Retried outside the handler, whose traceback still holds the failed batch's tensors.
        self._budget = min(self._budget, sum(len(window.pieces) for window in windows) // 2)
        middle = len(windows) // 2
        return self._run(windows[:middle]) + self._run(windows[middle:])
