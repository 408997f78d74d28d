"""Trains the paper's BERT-base models for a few real steps, and prints what a document costs each."""

import argparse
import tempfile
import time
from pathlib import Path

import torch

from benchmarks.datasets import read
from benchmarks.tables import print_header, print_row
from ske_core.candidates import prepare
from ske_core.model.folder import ModelFolder
from ske_core.model.settings import PRESETS
from ske_core.rankers.span import load_in_torch
from ske_core.training.card import Provenance
from ske_core.training.span import Job, train_span_model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--documents", type=int, default=2, help="the pair model reads each once for every candidate")
    args = parser.parse_args()
    torch.set_num_threads(1)
    # Short abstracts, since a CPU takes minutes over one of usual length.
    short = [
        d for d in read(args.data / "train" / "inspec.train.jsonl.gz") if 50 <= len(d.fields["abstract"].split()) <= 60
    ]
    documents = short[: args.documents]
    tagged = [prepare(document, "paper") for document in documents]
    print_header("Preset", "Candidates a document", "Losses", "CPU-seconds to score a document")
    for name in ("ske-base-cls", "bert-base-pair"):
        losses: list[str] = []
        with tempfile.TemporaryDirectory() as output:
            job = Job(PRESETS[name].changed({"passes": 1, "batch_size": 1}), Path(output), Provenance(name, "", ""))
            train_span_model(job, documents, documents[:1], lambda _: None, lambda p: losses.append(f"{p.loss:.1f}"))  # noqa: B023
            ranker = load_in_torch(ModelFolder.open(Path(output)), "cpu")
        started = time.process_time()
        candidates = sum(len(ranking.scores) for ranking in ranker.rank(tagged))
        seconds = time.process_time() - started
        print_row(f"`{name}`", f"{candidates / len(tagged):.0f}", ", ".join(losses), f"{seconds / len(tagged):.2f}")


if __name__ == "__main__":
    main()
