"""Find the keyphrases of every document in a corpus."""

import argparse

from pipelines.cli import options, stages


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_inputs(parser)
    stages.add_output(parser)
    options.add_model(parser)
    options.add_runner(parser, gpu=True)


def run(args: argparse.Namespace) -> None:
    stages.run_stages(args, prepare=True, score=True)
