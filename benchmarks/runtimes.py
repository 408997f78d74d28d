"""Compares a model's runtimes: ONNX's F1 with torch's, and torch's rate with the bare encoder's."""

import argparse
import time
from pathlib import Path

import torch

from benchmarks.datasets import BENCHMARKS, read
from benchmarks.tables import dev_cells, print_header, print_row
from ske_core.candidates import prepare
from ske_core.documents import Document
from ske_core.model.assembly import load_network
from ske_core.model.devices import half_precision, torch_device
from ske_core.model.folder import ModelFolder
from ske_core.model.layers import mask_of
from ske_core.model.network import SpanNetwork
from ske_core.model.span_model import SpanModel
from ske_core.model.torch_runtime import TorchRuntime, batches_by_budget, tensors
from ske_core.rankers import Model
from ske_core.rankers.span import GPU_BUDGET, SpanRanker, load_in_torch
from ske_core.training.dev import DevSet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("what", choices=["agreement", "gpu"])
    parser.add_argument("--model", default="ske-mini")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cuda", help="for `gpu`; cpu only tries the code")
    parser.add_argument("--documents", type=int, help="of each benchmark (default: all)")
    args = parser.parse_args()
    model = Model.find(args.model)
    assert model.folder is not None
    sets = [read(args.data / "benchmarks" / f"{name}.test.jsonl.gz")[: args.documents] for name in BENCHMARKS]
    if args.what == "gpu":
        _rates(model.folder, [document for documents in sets for document in documents], torch_device(args.device))
        return
    print_header("Mean F1@5 / F1@10", f"`{args.model}`")
    for name, ranker in {"torch, fp32": load_in_torch(model.folder, "cpu"), "ONNX": model.load("cpu")}.items():
        print_row(name, dev_cells(map(DevSet, sets), ranker)[-1])


def _rates(folder: ModelFolder, documents: list[Document], device: torch.device) -> None:
    """From tagged documents to scores, which is the work of the scoring stage."""
    model, half = SpanModel.read(folder), half_precision(device)
    network, cutter, tagged = load_network(model, folder), model.cutter(), list(map(prepare, documents))
    assert isinstance(network, SpanNetwork)
    ranker = SpanRanker(model, TorchRuntime(network, device, half, GPU_BUDGET))
    windows = [window for document in tagged for window in cutter.cut(document)]
    batches = [tensors([windows[at] for at in batch], device) for batch in batches_by_budget(windows, GPU_BUDGET)]

    def encode() -> None:
        with torch.inference_mode(), torch.autocast(device.type, half, enabled=half is not None):
            for pieces, *_, sizes in batches:
                hidden = network.words.transformer(input_ids=pieces, attention_mask=mask_of(sizes[:, 0], pieces).long())
            hidden[0].sum().item()  # Waits for the device.

    rates = []
    for work in (encode, lambda: list(ranker.rank(tagged))):
        work()  # The first run compiles kernels.
        started = time.monotonic()
        work()
        rates.append(len(tagged) / (time.monotonic() - started))
    print_header("Device", "Bare encoder, documents a second", "SKE", "Share")
    print_row(str(device), f"{rates[0]:.0f}", f"{rates[1]:.0f}", f"{rates[1] / rates[0]:.0%}")


if __name__ == "__main__":
    main()
