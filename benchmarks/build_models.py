"""Rebuilds the shipped weights from the data folder. A killed run goes on from its checkpoint."""

import argparse
import gzip
import json
import shutil
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import torch

from benchmarks.datasets import dev_sets, read, training_documents
from benchmarks.recipe import STAGES
from ske_core.documents import Document
from ske_core.model.folder import CARD, SETTINGS, SHIPPED, ModelFolder
from ske_core.model.settings import PRESETS
from ske_core.model.span_model import SpanModel
from ske_core.rankers import NAMES
from ske_core.text.tagger import WEIGHTS, Tagger
from ske_core.training.card import Provenance
from ske_core.training.classic import KINDS, train_classic
from ske_core.training.combiner import refit_combiner
from ske_core.training.loop import Progress
from ske_core.training.span import Job, train_span_model
from ske_core.training.tagger import Sentence, agreement, train_tagger

_CLASSIC_SHARE = 0.15
_DATA = (
    "Scientific abstracts and papers, labelled by their authors, readers or indexers; sources: docs/data.md. "
    "The texts remain with their publishers and authors, and none is stored here: phrases are counted by hash."
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("models", nargs="+", choices=["tagger", *STAGES, *KINDS])
    parser.add_argument("--work", type=Path, default=Path("out/models"), help="for checkpoints and earlier stages")
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    for name in args.models:
        if name == "tagger":
            _tagger(args.data)
            continue
        if name in KINDS:
            train = [*training_documents(args.data, share=_CLASSIC_SHARE), *_papers(args.data)]
            _say(train_classic(name, args.work / name, _provenance(name), train, _dev(args.data), _say))
        else:
            _span_model(name, args.data, args.work)
        if name in NAMES:
            shutil.copytree(args.work / name, SHIPPED / name, dirs_exist_ok=True)


def _span_model(name: str, data: Path, work: Path) -> None:
    stage = STAGES[name]
    if stage.init and not (work / stage.init / SETTINGS).exists():
        _span_model(stage.init, data, work)
    init = ModelFolder.open(work / stage.init) if stage.init else None
    preset = PRESETS[stage.preset].changed(stage.settings)
    job = Job(preset, work / name, _provenance(name), init, recount=True, anchor=stage.anchor, seed=stage.seed)
    _say(train_span_model(job, training_documents(data, stage.own_splits), _dev(data), _say, _report))
    if name in NAMES:
        _finish(ModelFolder.open(work / name), data)


def _finish(folder: ModelFolder, data: Path) -> None:
    # `ske train --init` goes on with the stored schedule, and a last stage's is no use for that.
    model = replace(SpanModel.read(folder), schedule=PRESETS[folder.path.name].schedule)
    model.write(folder.path, folder.arrays("network"), folder.text(CARD))
    refit_combiner(ModelFolder.open(folder.path), _papers(data))


def _tagger(data: Path) -> None:
    def sentences(name: str) -> list[Sentence]:
        with gzip.open(data / "pos" / f"{name}.jsonl.gz") as lines:
            return [(record["words"], record["tags"]) for record in map(json.loads, lines)]

    train_tagger(sentences("ewt.train") + sentences("science.train"), WEIGHTS)
    for name in ("ewt.test", "science.test"):
        _say(f"{name}: {agreement(Tagger(), sentences(name)):.1%} of tags agree")


def _papers(data: Path) -> list[Document]:
    return read(data / "fulltext" / "semeval2010.train.jsonl.gz")


def _dev(data: Path) -> Iterable[Document]:
    return [document for documents in dev_sets(data).values() for document in documents[::5]]


def _provenance(name: str) -> Provenance:
    return Provenance(name, f"python -m benchmarks.build_models DATA {name}", _DATA)


def _report(progress: Progress) -> None:
    if progress.dev_f1 is not None or progress.step % 100 == 0:
        _say(progress)


def _say(message: object) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    main()
