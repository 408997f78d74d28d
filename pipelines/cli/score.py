"""Score a prepared folder, with any model: the second half of extract."""

import argparse

from pipelines.cli import options, stages


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", type=options.path, metavar="DIR", help="a folder that prepare or extract wrote")
    options.add_model(parser)
    options.add_runner(parser, gpu=True)


def run(args: argparse.Namespace) -> None:
    stages.run_stages(args, prepare=False, score=True)
