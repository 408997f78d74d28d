"""The `ske` command. A command's module imports what it needs when it runs, so that `--help` is instant."""

import argparse
import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from pipelines.cli.console import say
from ske_core.errors import SkeError, UsageError, describe

_COMMANDS = ("extract", "prepare", "score", "evaluate", "show", "text", "train", "export", "index", "search", "phrases")
_THREAD_POOLS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS")


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see `{self.prog} --help`")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print("ske", version("ske"))
        parser.exit()


def main(argv: Sequence[str]) -> int:
    """Gives the exit status: 0 done, 1 failed, 2 wrong usage."""
    parser = _Parser(prog="ske", description="Finds each document's keyphrases, with exact offsets.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name in _COMMANDS:
        module = import_module(f"{__name__}.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.configure(command)
        command.set_defaults(run=module.run)
    try:
        args, rest = parser.parse_known_args(argv)
        if rest and "beam_flags" not in args:
            commands.choices[args.command].error(f"unrecognized arguments: {' '.join(rest)}")
        args.beam_flags, args.argv = rest, list(argv)
        args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (SkeError, OSError, MemoryError) as error:
        say(f"ske: {describe(error) if isinstance(error, OSError) else str(error) or 'out of memory'}")
        return 2 if isinstance(error, UsageError) else 1
    return 0


def run() -> NoReturn:
    """The program: `main`, in a process that is set up for it."""
    if sys.argv[1:2] != ["train"]:
        os.environ.update(dict.fromkeys(_THREAD_POOLS, "1"))  # The cores belong to the workers.
    gc.set_threshold(100_000)  # A shard is many small objects and no cycles, so frequent collection is wasted.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    # Without its Google Cloud extra, importing Beam warns about BigQuery, which we do not use.
    logging.getLogger().addFilter(lambda record: "apitools" not in record.getMessage())
    signal.signal(signal.SIGINT, _interrupted)
    sys.exit(main(sys.argv[1:]))


def _interrupted(*_: object) -> None:
    # Nothing needs tidying: every write is atomic, and workers end with their parent.
    os.write(sys.stderr.fileno(), b"\nske: interrupted; run the same command to go on\n")
    for child in import_module("multiprocessing").active_children():
        child.kill()
    os._exit(130)
