"""Print a run's keyphrases as a table, JSON lines, CSV or a web page."""

import argparse
import sys
from itertools import islice

from pipelines.cli import options
from pipelines.cli.console import print_json
from ske_core.text.printable import one_line


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a finished run")
    parser.add_argument("--format", choices=["table", "jsonl", "csv", "html"], default="table", help="default: table")
    parser.add_argument("--limit", type=options.positive, metavar="N", help="documents (default: all; 200 on a page)")


def run(args: argparse.Namespace) -> None:
    from pipelines.report.page import page
    from pipelines.report.spreadsheet import write_csv
    from pipelines.results import Run
    from schemas.keyphrases import phrase_entry
    from ske_core.text.keys import coarsen

    stored = Run.open(args.folder)
    results = islice(stored.results(), args.limit)
    if args.format == "html":
        sys.stdout.writelines(page(stored, args.limit))
    elif args.format == "csv":
        write_csv(results, list(stored.manifest.kept_columns), sys.stdout)
    elif args.format == "jsonl":
        for result in results:
            print_json({"id": result.id, "keyphrases": list(map(phrase_entry, result.keyphrases)), **result.kept})
    else:
        for result in results:
            gold = {phrase.key for phrase in result.gold}
            print(one_line(result.id))
            for phrase in result.keyphrases:
                print(f"  {phrase.score:.3f}  {one_line(phrase.text)}{'  ✓' if coarsen(phrase.key) in gold else ''}")
