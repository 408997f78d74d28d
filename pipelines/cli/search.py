"""Find an index's documents by phrase, in any inflection or letter case."""

import argparse

from pipelines.cli import options
from pipelines.cli.console import print_json, print_table, say
from ske_core.errors import UsageError

_TABLE_ROWS = 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("index", metavar="DIR", help="an index")
    parser.add_argument("query", nargs="+", metavar="QUERY", help="a phrase")
    parser.add_argument("--json", action="store_true", help="print a JSON object for each document")
    parser.add_argument(
        "--limit", type=options.positive, metavar="N", help=f"default: {_TABLE_ROWS}, or all with --json"
    )


def run(args: argparse.Namespace) -> None:
    from pipelines.index.queries import search
    from pipelines.storage import absolute
    from pipelines.storage.folder import Folder
    from ske_core.text.keys import phrase_key

    query = " ".join(args.query)
    if not (key := phrase_key(query)):
        raise UsageError(f"the query {query!r} has no word in it")
    found = search(Folder(absolute(args.index)), key).select(["id", "score", "text"])
    shown = found.slice(0, args.limit or (None if args.json else _TABLE_ROWS))
    if args.json:
        for batch in shown.to_batches():
            for row in batch.to_pylist():
                print_json(row)
    else:
        print_table([[row["score"], row["id"], row["text"]] for row in shown.to_pylist()])
    if len(shown) < len(found):
        say(f"The best {len(shown):,} of {len(found):,} documents; --limit shows more.")
    elif not len(found):
        say(f"No document has {query!r} among its keyphrases.")
