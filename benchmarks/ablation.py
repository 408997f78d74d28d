"""Trains the static model with one part changed at a time, and prints F1@5 / F1@10 on the dev sets."""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from benchmarks.datasets import dev_sets, training_documents
from benchmarks.tables import dev_cells, print_header, print_row
from ske_core.model.folder import ModelFolder
from ske_core.model.settings import PRESETS, Preset
from ske_core.rankers.span import load_in_torch
from ske_core.training.card import Provenance
from ske_core.training.dev import DevSet
from ske_core.training.span import Job, train_span_model

Changes = dict[str, Any]
VARIANTS: dict[str, tuple[Changes, Changes]] = {
    "ske-fast": ({}, {}),
    "no relatives": ({"relatives": False}, {}),
    "span pooling": ({"interaction": "pool"}, {}),
    "span BiLSTM": ({"interaction": "lstm"}, {}),
    "no softmax": ({}, {"softmax_weight": 0.0}),
    "Rank, no softmax": ({}, {"loss": "rank", "softmax_weight": 0.0}),
    "no prior": ({"prior": False}, {}),
    "no phrase features": ({"phrase_features": False}, {}),
    "no word traits": ({"word_traits": False}, {}),
    "no augmentation": ({}, {"augment": False}),
    "each occurrence, from its ends": ({"unit": "occurrence"}, {}),
    "another seed": ({}, {}),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--share", type=float, default=0.12, help="of the training documents")
    parser.add_argument("--only", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    args = parser.parse_args()
    torch.set_num_threads(1)
    documents, base = dev_sets(args.data), PRESETS["ske-fast"]
    dev = {name: DevSet(members) for name, members in documents.items()}
    train = list(training_documents(args.data, share=args.share))
    print_header("Variant", *dev, "Mean")
    for name in args.only:
        parts, training = VARIANTS[name]
        preset = Preset(replace(base.architecture, **parts), replace(base.schedule, passes=1, **training))
        with tempfile.TemporaryDirectory() as output:
            job = Job(preset, Path(output), Provenance(name, "", ""), seed=name == "another seed", device="cpu")
            train_span_model(job, train, documents["held-out"][::4], lambda _: None, lambda _: None)
            ranker = load_in_torch(ModelFolder.open(Path(output)), "cpu")
        print_row(name, *dev_cells(dev.values(), ranker))


if __name__ == "__main__":
    main()
