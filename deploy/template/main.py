"""The Flex Template's entry point: turns its parameters into a `ske` command that builds one job."""

import argparse
import shlex
import sys

from pipelines.cli import main
from ske_core.rankers import DEFAULT_MODEL

if __name__ == "__main__":
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--command", choices=["extract", "index"], default="index")
    parser.add_argument("--input", required=True)
    parser.add_argument("--output", required=True)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--options", default="")
    args, beam_flags = parser.parse_known_args()
    target = "--index" if args.command == "index" else "--output"
    ours = [args.command, args.input, target, args.output, "--model", args.model, *shlex.split(args.options)]
    sys.exit(main([*ours, "--no-wait", *beam_flags]))
