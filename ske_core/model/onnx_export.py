"""Builds a model's ONNX graph from its own weights.

Run as `python -m ske_core.model.onnx_export MODEL_DIR GRAPH`, in a process of its own, so that no scoring process
holds torch. An empty graph file means that ONNX cannot express the network.
"""

import logging
import sys
import tempfile
import time
import timeit
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import nn

from ske_core.candidates import prepare
from ske_core.documents import Document
from ske_core.errors import SkeError
from ske_core.files import replacing
from ske_core.model.assembly import load_network
from ske_core.model.folder import ModelFolder
from ske_core.model.onnx_runtime import OnnxRuntime
from ske_core.model.span_model import SpanModel
from ske_core.model.windows import INPUTS, Window, collate

_TRACED = "Neural networks rank the candidate phrases of a text."
_CHECKED = "A keyphrase extraction pipeline tags each document, and a trained span model scores its noun phrases. " * 8
_INT8_MUST_SAVE = 0.1
_EXACT = ("/features/", "/head/", "relative")
"""Small layers, where rounding would save little."""


def export(folder: ModelFolder, graph: Path) -> None:
    """Write the graph; its large products are in int8 if this processor runs them faster so."""
    model = SpanModel.read(folder)
    network = load_network(model, folder)
    traced, checked = (next(model.cutter().cut(prepare(Document("", {"text": text})))) for text in (_TRACED, _CHECKED))
    with tempfile.TemporaryDirectory() as scratch, replacing(graph) as output:
        exact, small = Path(scratch, "fp32.onnx"), Path(scratch, "int8.onnx")
        if not (_trace(network, traced, exact) and _agrees(network, exact, checked)):
            output.touch()
            return
        nodes = [node.name for node in onnx.load(exact).graph.node if not any(part in node.name for part in _EXACT)]
        # Seven-bit weights: without VNNI, eight would saturate the processor's 16-bit sums.
        options = {"per_channel": True, "reduce_range": True, "weight_type": QuantType.QInt8}
        quantize_dynamic(exact, small, ["MatMul", "LSTM"], nodes_to_quantize=nodes, **options)
        faster = _seconds(small, checked) < (1 - _INT8_MUST_SAVE) * _seconds(exact, checked)
        output.write_bytes((small if faster else exact).read_bytes())


def _inputs(window: Window) -> tuple[torch.Tensor, ...]:
    return tuple(map(torch.from_numpy, collate([window]).values()))


def _trace(network: nn.Module, window: Window, graph: Path) -> bool:
    lengths = {name: {1: f"{name}_length"} for name in (*INPUTS, "logits") if name != "sizes"}
    try:
        torch.onnx.export(
            network,
            _inputs(window),
            graph,
            input_names=list(INPUTS),
            output_names=["logits"],
            dynamic_axes=lengths,
            opset_version=18,
            dynamo=False,
        )
    except RuntimeError:
        return False
    return True


def _agrees(network: nn.Module, graph: Path, window: Window) -> bool:
    """A trace can fix a length by mistake, so it is checked on a text of another length."""
    with torch.inference_mode():
        expected = network(*_inputs(window))[0].numpy()
    return np.allclose(next(OnnxRuntime(graph).logits([window])), expected, atol=1e-2)


def _seconds(graph: Path, window: Window) -> float:
    runtime = OnnxRuntime(graph)
    return min(timeit.repeat(lambda: next(runtime.logits([window])), timer=time.process_time, number=1, repeat=9))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    try:
        export(ModelFolder.open(Path(sys.argv[1])), Path(sys.argv[2]))
    except (SkeError, OSError) as error:
        sys.exit(str(error))
