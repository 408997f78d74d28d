"""Bring an index up to date, scoring only what is new or changed."""

import argparse
import time

from pipelines.cli import options
from pipelines.cli.console import print_json, say
from pipelines.cli.summary import say_counts


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_inputs(parser, keep=False)
    parser.add_argument("--index", required=True, type=options.path, metavar="DIR", help="local or gs://")
    parser.add_argument("--append", action="store_true", help="the input is only new files; remove nothing")
    parser.add_argument("--keep", type=options.positive, default=3, metavar="N", help="snapshots (default: 3)")
    parser.add_argument("--allow-removal", action="store_true", help="go on if more than half the documents are gone")
    options.add_model(parser)
    options.add_runner(parser)


def run(args: argparse.Namespace) -> None:
    from pipelines.index.job import update_index
    from pipelines.index.night import Policy
    from pipelines.runners.staging import plan_scoring
    from pipelines.storage import absolute
    from pipelines.storage.folder import Folder

    started = time.monotonic()
    runner, index = options.runner_of(args), Folder(absolute(args.index))
    runner.check([*args.inputs, index.root])
    listing, fields = options.listing_of(args.inputs), options.fields_of(args)
    model, selection = options.model_of(args)
    scoring = plan_scoring(model, selection, args.device, runner)
    policy = Policy(args.append, args.keep, args.allow_removal, args.max_reject_rate)
    snapshot = update_index(index, listing, fields, model, scoring, policy, runner)
    if snapshot is None:
        say(f"The snapshot will appear in {args.index} when the job ends.")
        return
    say_counts(snapshot, "scored", time.monotonic() - started, index.path(f"{snapshot.data}/rejects"))
    say(f"Snapshot {snapshot.number} has {snapshot.documents:,} documents, in {index.path(snapshot.data)}.")
    print_json(snapshot.counts)
