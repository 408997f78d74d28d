"""Runs the network on a CPU with ONNX Runtime, from a graph that is built once and cached."""

import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import onnxruntime
from filelock import FileLock

from ske_core.documents import Floats
from ske_core.errors import ModelError
from ske_core.files import cache_folder
from ske_core.model.folder import ModelFolder
from ske_core.model.windows import Window

_GRAPH_VERSION = 3
"""Raise it when the same weights would give another graph."""
_IN_A_ROW = 32
"""Windows that are cut, and then run, together: taking turns would push each step out of the processor's caches."""


class OnnxRuntime:
    """One thread: the cores belong to the workers."""

    def __init__(self, graph: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # Plans are kept for each shape, and every window has its own.
        slower = ["SkipLayerNormFusion"]  # Its kernel takes longer than the two that it replaces.
        self._session = onnxruntime.InferenceSession(
            graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=slower
        )
        self._inputs = [entry.name for entry in self._session.get_inputs()]

    def logits(self, windows: Iterable[Window]) -> Iterator[Floats]:
        source = iter(windows)
        while run := list(islice(source, _IN_A_ROW)):
            yield from [self._run(window) for window in run]

    def _run(self, window: Window) -> Floats:
        # One window a call: dynamic quantisation scales per tensor, so batch mates would change the scores.
        logits: Floats = self._session.run(None, {name: getattr(window, name)[None] for name in self._inputs})[0][0]
        return logits


def cached_graph(folder: ModelFolder) -> Path | None:
    """The model's graph, built if need be; None if ONNX cannot express it. Of workers that race, one builds."""
    graph = cache_folder() / f"{folder.fingerprint()}-{_GRAPH_VERSION}-{onnxruntime.__version__}.onnx"
    if not graph.exists():
        with FileLock(graph.with_suffix(".lock")):
            if not graph.exists():
                _build(folder, graph)
    return graph if graph.stat().st_size else None


def _build(folder: ModelFolder, graph: Path) -> None:
    if sys.stderr and sys.stderr.isatty():
        print("First use of this model: fetching what it lacks and building its graph.", file=sys.stderr)
    command = [sys.executable, "-P", "-m", "ske_core.model.onnx_export", str(folder.path), str(graph)]
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[2]), *filter(None, sys.path)])
    }
    done = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        lines = done.stderr.strip().splitlines()
        raise ModelError(lines[-1] if lines else f"{folder.path}: building its graph was killed; is memory short?")
