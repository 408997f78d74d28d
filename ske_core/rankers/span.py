"""The SKE models: the span network of Mu et al. (`ske_core.model`), over as many windows as a text needs."""

import ctypes
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Protocol

import numpy as np

from ske_core.documents import Floats, Ints, Ranking, TaggedDocument
from ske_core.model.combiner import combine, evidence, sigmoid
from ske_core.model.folder import ModelFolder
from ske_core.model.span_model import SpanModel
from ske_core.model.windows import Window

GPU_BUDGET = 16_384
_CPU_BUDGET = 1


class Runtime(Protocol):
    def logits(self, windows: Iterable[Window]) -> Iterator[Floats]:
        """A logit for each phrase of each window, in order."""
        ...


class SpanRanker:
    def __init__(self, model: SpanModel, runtime: Runtime) -> None:
        self._model, self._cutter, self._runtime = model, model.cutter(), runtime

    def rank(self, documents: Iterable[TaggedDocument]) -> Iterator[Ranking]:
        for document, windows in self.read(documents):
            if len(windows) > 1:
                scores = combine(evidence(document, windows, self._model.prior), self._model.combiner)
            else:
                scores = sigmoid(windows[0][1]) if windows else np.zeros(0)
            yield Ranking(document.spans, scores)

    def read(self, documents: Iterable[TaggedDocument]) -> Iterator[tuple[TaggedDocument, list[tuple[Ints, Floats]]]]:
        """Each document with its windows' phrase numbers and logits."""
        # What the runtime has taken and not yet answered: a window's phrases, or a document after its last window.
        pending: deque[Ints | TaggedDocument] = deque()

        def windows() -> Iterator[Window]:
            for document in documents:
                for window in self._cutter.cut(document):
                    pending.append(window.phrases)
                    yield window
                pending.append(document)

        answered: list[tuple[Ints, Floats]] = []
        answers = self._runtime.logits(windows())
        while (logits := next(answers, None)) is not None or pending:
            while pending:
                item = pending.popleft()
                if not isinstance(item, TaggedDocument):
                    assert logits is not None
                    answered.append((item, logits))
                    break
                yield item, answered
                answered = []


def load(folder: ModelFolder, device: str) -> SpanRanker:
    """On a CPU through ONNX Runtime, without torch; through torch on a GPU, or where ONNX cannot serve."""
    model = SpanModel.read(folder)
    if not uses_gpu(device) and model.architecture.unit != "pair":
        from ske_core.model.onnx_runtime import OnnxRuntime, cached_graph

        if graph := cached_graph(folder):
            return SpanRanker(model, OnnxRuntime(graph))
    return load_in_torch(folder, device)


def load_in_torch(folder: ModelFolder, device: str) -> SpanRanker:
    """Half precision and large batches on a GPU; on a CPU, the reference: full precision, a window at a time."""
    from ske_core.model.assembly import load_network
    from ske_core.model.devices import half_precision, torch_device
    from ske_core.model.torch_runtime import TorchRuntime

    model, target = SpanModel.read(folder), torch_device(device)
    half, budget = (half_precision(target), GPU_BUDGET) if target.type == "cuda" else (None, _CPU_BUDGET)
    return SpanRanker(model, TorchRuntime(load_network(model, folder), target, half, budget))


def uses_gpu(device: str) -> bool:
    """Whether `device` means a GPU here. `auto` asks torch only where there is a driver."""
    if device == "auto":
        try:
            ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
        except OSError:
            return False
    if device == "cpu":
        return False
    from ske_core.model.devices import torch_device

    return torch_device(device).type == "cuda"
