"""Tag a corpus and mine its candidates: the first half of extract."""

import argparse

from pipelines.cli import options, stages


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_inputs(parser)
    stages.add_output(parser)
    options.add_runner(parser)


def run(args: argparse.Namespace) -> None:
    stages.run_stages(args, prepare=True, score=False)
