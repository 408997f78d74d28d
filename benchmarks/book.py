"""Prints what one document of 100,000 words costs, and one of a million, in three shapes."""

import argparse
import json
import random
import re
import tempfile
from pathlib import Path

from benchmarks.datasets import read
from benchmarks.processes import ske
from benchmarks.tables import print_header, print_row

SIZES = (100_000, 1_000_000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="ske-fast")
    args = parser.parse_args()
    papers = " ".join(paper.fields["body"] for paper in read(args.data / "fulltext" / "semeval2010.train.jsonl.gz"))
    nouns = [f"x{number}y" for number in range(1000)]
    shapes = {
        "Papers, joined": papers.split(),
        "One endless sentence": re.findall("[a-z]+", papers),
        "A random run of nouns": random.Random(0).choices(nouns, k=max(SIZES)),
    }
    print_header(f"`{args.model}`", *(f"{size:,} words" for size in SIZES))
    for name, words in shapes.items():
        cells = []
        for size in SIZES:
            with tempfile.TemporaryDirectory() as scratch:
                Path(scratch, "book.jsonl").write_text(json.dumps({"text": " ".join(words[:size])}))
                cost = ske("extract", f"{scratch}/book.jsonl", "--output", f"{scratch}/out", "--model", args.model)
            cells.append(f"{cost.cpu:.0f} s, {cost.megabytes:,.0f} MB")
        print_row(name, *cells)


if __name__ == "__main__":
    main()
