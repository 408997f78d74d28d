"""Measure stored results against their gold, or set runs side by side."""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from pipelines.cli.console import print_json, print_table, say
from ske_core.errors import InputError

if TYPE_CHECKING:
    from pipelines.results import Run
    from ske_core.evaluation.protocols import Counts, Protocol


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", nargs="+", metavar="DIR", help="a finished run; further ones are compared with it")
    parser.add_argument("--protocol", choices=["ske", "macro", "semeval"], default="ske", help="default: ske")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> None:
    from pipelines.results import Run
    from ske_core.evaluation.protocols import PROTOCOLS

    protocol, runs = PROTOCOLS[args.protocol], [Run.open(folder) for folder in args.folders]
    reports = [_report(protocol, run, name) for run, name in zip(runs, args.folders, strict=True)]
    differences = [_compare(protocol, runs[0], other) for other in runs[1:]]
    if args.json:
        named = [{"folder": name} | report for name, report in zip(args.folders, reports, strict=True)]
        print_json({"runs": named, "differences": differences} if differences else reports[0])
        return
    rows: list[list[object]] = [
        ["", *args.folders, *(f"{name} - {args.folders[0]} (95%)" for name in args.folders[1:])]
    ]
    for name in (name for name in reports[0] if name not in ("protocol", "rules")):
        intervals = (entry["figures"].get(name) for entry in differences)
        cells = ["{difference:+.3f} ({low:+.3f} to {high:+.3f})".format(**part) if part else "" for part in intervals]
        rows.append([name.replace("f1@", "F1@"), *(report.get(name, "") for report in reports), *cells])
    print_table(rows)
    print(f"\nProtocol {protocol.name}. {protocol.rules}")


def _report(protocol: Protocol, run: Run, name: str) -> dict[str, Any]:
    report = protocol.evaluate(result.answer() for result in run.results())
    if not report:
        raise InputError(f"{name}: no document has gold keyphrases to measure against; name them with --gold-field")
    top_k = run.manifest.settings["top_k"]
    if top_k < (deepest := 15 if protocol.name == "semeval" else 10):
        say(f"{name} holds {top_k} phrases a document, too few for F1@{deepest}; score it with --top-k {deepest}.")
    return report | {"top_k": top_k}


def _compare(protocol: Protocol, first: Run, second: Run) -> dict[str, Any]:
    from ske_core.evaluation.bootstrap import difference_intervals

    ours, theirs = dict(_counts(protocol, first)), dict(_counts(protocol, second))
    pairs = [(counts, theirs[document]) for document, counts in ours.items() if document in theirs]
    if not pairs:
        raise InputError(
            f"{first.folder.root} and {second.folder.root} share no document with gold, so they cannot be compared"
        )
    if len(pairs) < max(len(ours), len(theirs)):
        say(f"The runs differ in their documents; the difference is over the {len(pairs):,} that they share.")
    intervals = difference_intervals(protocol, pairs).items()
    figures = {name: dict(zip(("difference", "low", "high"), values, strict=True)) for name, values in intervals}
    return {"documents": len(pairs), "figures": figures}


def _counts(protocol: Protocol, run: Run) -> Iterator[tuple[tuple[str, int], Counts]]:
    """By id, and by its repeat where an id stands twice."""
    repeats: Counter[str] = Counter()
    for result in run.results():
        repeats[result.id] += 1
        if counts := protocol.count(result.answer()):
            yield (result.id, repeats[result.id]), counts
