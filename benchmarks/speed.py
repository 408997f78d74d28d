"""Prints the speed tables: the peers and our models on the same abstracts, end to end, in one run."""

import argparse
import json
import random
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.datasets import read
from benchmarks.processes import Cost, peer, ske
from benchmarks.tables import print_header, print_row
from ske_core.candidates import mine
from ske_core.documents import Document, TaggedDocument
from ske_core.model.span_model import SpanModel
from ske_core.rankers import Model
from ske_core.selection import Selection, select
from ske_core.text.tagger import shipped_tagger
from ske_core.text.tokenizer import tokenize

SIZES = {"YAKE": 1000, "KeyBERT": 64, "ske-fast": 1000, "ske-mini": 200}
"""Each reads the first so many of the same abstracts: enough for seconds of work."""
_PEER_OF = {"ske-fast": "YAKE", "ske-mini": "KeyBERT"}


@dataclass(frozen=True, slots=True)
class Timing:
    """`start` is the cost of a run on one document, which is subtracted."""

    documents: int
    start: Cost
    whole: Cost

    @property
    def rate(self) -> float:
        return (self.documents - 1) / (self.whole.cpu - self.start.cpu)

    @property
    def seconds(self) -> float:
        return self.whole.wall - self.start.wall


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", type=Path, default=Path(".peers"), help="the environment that `make peers` made")
    parser.add_argument("--models", nargs="+", choices=_PEER_OF, default=list(_PEER_OF))
    args = parser.parse_args()
    corpus = abstracts(args.data, 10 * max(SIZES.values()))
    with tempfile.TemporaryDirectory() as scratch:

        def file(size: int) -> Path:
            path = Path(scratch, f"{size}.jsonl")
            path.write_text("".join(json.dumps({"id": d.id, **d.fields}) + "\n" for d in corpus[:size]))
            return path

        def extract(model: str, workers: int, path: Path) -> Cost:
            output = tempfile.mkdtemp(dir=scratch)
            return ske("extract", path, "--output", output, "--model", model, "--workers", workers, "--device", "cpu")

        def timing(run: Callable[[Path], Cost], size: int) -> Timing:
            return Timing(size, min(run(file(1)), run(file(1)), key=lambda cost: cost.cpu), run(file(size)))

        print_header("", "Documents", "Documents a CPU-second", "Ratio to the peer", "Start-up", "Peak memory")
        scaling = []
        for model in args.models:
            name, size = _PEER_OF[model], SIZES[model]
            theirs = timing(partial(peer, args.peers, name.lower()), SIZES[name])
            small = timing(partial(extract, model, 1), size)
            large, two = (Timing(10 * size, small.start, extract(model, n, file(10 * size))) for n in (1, 2))
            _print_timing(name, theirs, "")
            for ours in (small, large):
                _print_timing(f"`{model}`", ours, f"{ours.rate / theirs.rate:.1f} times {name}")
            ratios = (
                large.seconds / small.seconds,
                large.whole.megabytes / small.whole.megabytes,
                large.seconds / two.seconds,
            )
            scaling.append([f"`{model}`", *(f"{ratio:.2f}" for ratio in ratios)])
    print()
    print_header("", "Time at ten times the size", "Memory at ten times the size", "Two workers' speed to one's")
    for row in scaling:
        print_row(*row)
    print()
    print_header("Share of the time", "Tokenise", "Tag", "Mine", "Pieces and features", "Network", "Top-k")
    for number, model in enumerate(args.models):
        with threadpool_limits(1):
            seconds = _stages(model, corpus[number * 1000 :][: SIZES[model] // 2])
        print_row(f"`{model}`", *(f"{part / sum(seconds):.0%}" for part in seconds))
    print(f"\n`ske --help`: {min(ske('--help').wall for _ in range(3)):.2f} s")


def abstracts(data: Path, count: int) -> list[Document]:
    """A fixed random sample of the training files."""
    documents = [document for path in sorted(data.glob("train/*.train.jsonl.gz")) for document in read(path)]
    return random.Random(0).sample(documents, count)


def _print_timing(name: str, timing: Timing, ratio: str) -> None:
    costs = f"{timing.start.wall:.1f} s", f"{timing.whole.megabytes:.0f} MB"
    print_row(name, f"{timing.documents:,}", f"{timing.rate:.1f}", ratio, *costs)


def _stages(name: str, documents: list[Document]) -> list[float]:
    model = Model.find(name)
    assert model.folder is not None
    ranker, cutter, tagger = model.load("cpu"), SpanModel.read(model.folder).cutter(), shipped_tagger()
    clock = [time.process_time()]
    tokens = [tokenize(document.fields.values()) for document in documents]
    clock.append(time.process_time())
    tags = [tagger.tag(each.words, each.sentence) for each in tokens]
    clock.append(time.process_time())
    tagged = [
        TaggedDocument(d, each, own, mine(each, own)) for d, each, own in zip(documents, tokens, tags, strict=True)
    ]
    clock.append(time.process_time())
    for document in tagged:
        list(cutter.cut(document))
    clock.append(time.process_time())
    rankings = list(ranker.rank(tagged))
    clock.append(time.process_time())
    for document, ranking in zip(tagged, rankings, strict=True):
        select(document, ranking, Selection())
    clock.append(time.process_time())
    seconds = [after - before for before, after in pairwise(clock)]
    seconds[4] -= seconds[3]  # The ranker cut the windows again.
    return seconds


if __name__ == "__main__":
    main()
