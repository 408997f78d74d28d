"""What `prepare`, `score` and `extract` share: from the options to the stages, and the closing summary."""

from __future__ import annotations

import argparse
import time
from typing import TYPE_CHECKING

from pipelines.cli import options
from pipelines.cli.console import say
from pipelines.cli.summary import say_counts
from ske_core.errors import UsageError

if TYPE_CHECKING:
    from pipelines.storage.folder import Folder


def run_stages(args: argparse.Namespace, prepare: bool, score: bool) -> None:
    from pipelines import jobs
    from pipelines.runners.dataflow import Gpu
    from pipelines.runners.staging import plan_scoring
    from pipelines.storage import absolute
    from pipelines.storage.folder import Folder
    from pipelines.work.finish import FinishPrepare, FinishScore, read_prepared

    started = time.monotonic()
    runner, output = options.runner_of(args), Folder(absolute(args.output))
    gpu = Gpu(args.gpu, args.gpu_image) if score and args.gpu is not None else None
    runner.check([*(args.inputs if prepare else []), output.root], gpu)
    if gpu and prepare and not runner.wait:
        raise UsageError("--no-wait needs a single job, and --gpu makes two; run `ske prepare`, then `ske score`")
    if gpu and args.device == "cpu":
        raise UsageError("--gpu and --device cpu contradict each other")
    listing = options.listing_of(args.inputs) if prepare else None
    if not prepare:
        read_prepared(output)
    first = second = None
    if score:
        model, selection = options.model_of(args)
        scoring = plan_scoring(model, selection, "cuda" if gpu else args.device, runner)
        second = jobs.Scorer(model, FinishScore(output, scoring, args.max_reject_rate))
    if listing:
        pattern = args.candidates or (second.model.pattern if second else "wide")
        settings = options.fields_of(args), pattern, args.max_reject_rate
        first = jobs.Preparation(listing, FinishPrepare(output, *settings, not score, ", ".join(args.inputs[:3])))
    jobs.run_stages(output, runner, first, second, gpu)
    _summarise(output, args.output, time.monotonic() - started)


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--output", required=True, type=options.path, metavar="DIR", help="a new folder, or one to go on in"
    )
    parser.add_argument("--candidates", choices=["wide", "paper"], help="the pattern (default: the model's, or wide)")


def _summarise(output: Folder, shown: str, seconds: float) -> None:
    from schemas.manifest import MANIFEST, METRICS, Manifest

    if not output.has(MANIFEST):
        say(f"The results will be in {shown} once {MANIFEST} is there.")
        return
    manifest, shown = output.read_as(Manifest, MANIFEST), shown.rstrip("/")
    scored = manifest.stage == "score"
    say_counts(manifest, "scored" if scored else "prepared", seconds, f"{shown}/rejects")
    if output.has(METRICS):
        metrics = output.read_json(METRICS)
        say(
            f"F1@5 {metrics['f1@5']:.3f}  F1@10 {metrics['f1@10']:.3f}  "
            f"candidate coverage {metrics['candidate_coverage']:.1%}  ({metrics['documents']:,} documents with gold)"
        )
    say(f"Results: {shown}/keyphrases. See them with `ske show {shown}`." if scored else f"Next: `ske score {shown}`.")
