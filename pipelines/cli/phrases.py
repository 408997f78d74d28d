"""List an index's commonest phrases, and those that rose since the previous snapshot."""

import argparse

from pipelines.cli import options
from pipelines.cli.console import print_json, print_table


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("index", metavar="DIR", help="an index")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--limit", type=options.positive, default=20, metavar="N", help="for each list (default: 20)")


def run(args: argparse.Namespace) -> None:
    from pipelines.index.queries import newest, top_phrases
    from pipelines.storage import absolute
    from pipelines.storage.folder import Folder

    index = Folder(absolute(args.index))
    snapshot = newest(index)
    lists = top_phrases(index, snapshot, args.limit)
    if args.json:
        print_json(lists)
        return
    print(f"Commonest in snapshot {snapshot.number} ({snapshot.documents:,} documents)")
    print_table([[row["documents"], row["text"]] for row in lists["commonest"]])
    if lists["rising"]:
        print(f"\nRisen since snapshot {snapshot.number - 1}")
        print_table([[f"{row['previous_documents']} to {row['documents']}", row["text"]] for row in lists["rising"]])
