"""The groups of options that several commands share, and what they turn into."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from pipelines.cli.console import say
from ske_core.errors import UsageError

if TYPE_CHECKING:
    from pipelines.inputs.fields import Fields
    from pipelines.inputs.listing import Listing
    from pipelines.runners.runner import Runner
    from ske_core.rankers import Model
    from ske_core.selection import Selection

Parser = argparse.ArgumentParser


def positive(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 1 or more")
    return int(text)


def whole(text: str) -> int:
    if not text.strip().isdecimal() or int(text) >= 2**32:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to {2**32 - 1}")
    return int(text)


def share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a share between 0 and 1")
    return float(text)


def score(text: str) -> float | str:
    return text if text == "auto" else float(text)


def path(text: str) -> str:
    if not text:  # An unset shell variable, which would otherwise mean the working folder.
        raise argparse.ArgumentTypeError("the path is empty")
    return text


def names(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, text.split(",")))))


def add_inputs(parser: Parser, keep: bool = True, metavar: str = "INPUT") -> None:
    formats = "JSONL, CSV, TSV, Parquet or .txt, perhaps as .gz, .bz2 or .zst"
    parser.add_argument(
        "inputs", nargs="+", type=path, metavar=metavar, help=f"a file, folder or glob, local or gs:// ({formats})"
    )
    group = parser.add_argument_group("fields", "Names match in any letter case; meta.title names a nested field.")
    group.add_argument("--id-field", metavar="NAME", help="default: id, or else the file's name and line number")
    group.add_argument("--text-fields", type=names, default=(), metavar="A,B", help="default: title,abstract,text,body")
    group.add_argument("--gold-field", metavar="NAME", help="default: keyphrases, keywords or keyword")
    if keep:
        group.add_argument("--keep-fields", type=names, default=(), metavar="A,B", help="carried into the results")


def add_device(parser: Parser) -> None:
    parser.add_argument(
        "--device", choices=["auto", "cpu", "cuda"], default="auto", help="default: a GPU if there is one"
    )


def add_model(parser: Parser) -> None:
    add_device(parser)
    models = "ske-fast (default), ske-mini, buap-1, buap-2, buap-3, tfidf, textrank, kea, maui, naive-bayes, maxent"
    group = parser.add_argument_group("phrases")
    group.add_argument("--model", type=path, metavar="M", help=f"{models}, or a model folder")
    group.add_argument("--top-k", type=positive, default=10, metavar="K", help="phrases a document (default: 10)")
    group.add_argument(
        "--min-score", type=score, metavar="S", help="a number, or auto to fit the count to each document"
    )
    group.add_argument("--min-words", type=positive, default=1, metavar="N", help="the shortest phrase")
    group.add_argument("--max-words", type=positive, metavar="N", help="the longest phrase")
    lists = "a file with a phrase a line, or a list such as 'paper,new method'"
    group.add_argument("--stop-phrases", metavar="LIST", help=f"never give these, in any inflection: {lists}")
    group.add_argument("--vocabulary", metavar="LIST", help="give only these; a file or a list, likewise")
    group.add_argument(
        "--merge-similar", action="store_true", help="nested phrases, or an acronym and its expansion, as one"
    )


def add_runner(parser: Parser, gpu: bool = False) -> None:
    group = parser.add_argument_group("running", "Any other option is Beam's, such as --runner DataflowRunner.")
    group.add_argument("--workers", type=positive, metavar="N", help="local processes (default and most: one a core)")
    group.add_argument("--max-reject-rate", type=share, metavar="SHARE", help="fail above it (default: 0.1)")
    group.add_argument("--no-wait", action="store_true", help="end when the Dataflow job is submitted")
    if gpu:
        group.add_argument("--gpu", metavar="TYPE", help="score in a Dataflow job on GPU workers, such as nvidia-l4")
        group.add_argument("--gpu-image", metavar="IMAGE", help="that job's image (default: --sdk_container_image)")
    parser.set_defaults(beam_flags=[])


def fields_of(args: argparse.Namespace) -> Fields:
    from pipelines.inputs.fields import Fields
    from schemas.keyphrases import KEYPHRASES

    keep = tuple(name for name in getattr(args, "keep_fields", ()) if name != "id")
    if taken := set(keep).intersection(KEYPHRASES.names):
        raise UsageError(f"--keep-fields {min(taken)}: the results have a column of that name; the gold is in `gold`")
    return Fields(args.id_field, args.text_fields, args.gold_field, keep)


def listing_of(inputs: list[str]) -> Listing:
    from pipelines.inputs.listing import list_inputs

    listing = list_inputs(inputs)
    if listing.skipped:
        say(f"Passing over {len(listing.skipped):,} files of other kinds, such as {listing.skipped[0]}.")
    return listing


def model_of(args: argparse.Namespace) -> tuple[Model, Selection]:
    from pipelines.work.models import find_model
    from ske_core.rankers import DEFAULT_MODEL
    from ske_core.selection import Selection

    model = find_model(args.model or DEFAULT_MODEL)
    return model, Selection.of(
        args.top_k,
        model.cutoff,
        min_score=args.min_score,
        min_words=args.min_words,
        max_words=args.max_words,
        stop_phrases=_phrases(args.stop_phrases or ""),
        vocabulary=None if args.vocabulary is None else _phrases(args.vocabulary),
        merge_similar=args.merge_similar,
    )


def runner_of(args: argparse.Namespace) -> Runner:
    from pipelines.runners.runner import Runner

    return Runner.of(args.beam_flags, args.workers, not args.no_wait, say)


def _phrases(text: str) -> Path | list[str]:
    """What looks like a file's name is one, so that a mistyped name is not taken for a phrase."""
    file = Path(text[:1000]).expanduser()
    if file.suffix.lower() in (".txt", ".csv", ".tsv", ".lst") or text.startswith(("/", "./", "../", "~")):
        return file
    return file if len(text) < 200 and file.is_file() else text.replace(";", ",").split(",")
