"""Prints what a night with 1% of the documents changed costs beside a full build, and what a search takes."""

import argparse
import json
import tempfile
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.processes import ske
from benchmarks.speed import abstracts
from benchmarks.tables import print_header, print_row
from pipelines.index.queries import newest, search, top_phrases
from pipelines.index.tables import POSTINGS_A_GROUP
from pipelines.storage.folder import Folder
from schemas.index import snapshot_file, table_file
from schemas.versions import to_parquet
from ske_core.rankers import DEFAULT_MODEL
from ske_core.text.hashes import buckets_of

_SEARCHED = 1_000_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--documents", type=int, default=50_000)
    args = parser.parse_args()
    records = [{"id": str(at), **document.fields} for at, document in enumerate(abstracts(args.data, args.documents))]
    with tempfile.TemporaryDirectory() as scratch:
        corpus, index = Path(scratch, "corpus.jsonl"), Folder(f"{scratch}/index")
        print_header(f"`{args.model}`", "Counts", "CPU-seconds", "Peak memory")
        for night in ("Full build", "1% changed"):
            corpus.write_text("".join(json.dumps(record) + "\n" for record in records))
            cost = ske("index", corpus, "--index", index.root, "--model", args.model, "--workers", 1)
            print_row(night, cost.output.strip(), f"{cost.cpu:.1f}", f"{cost.megabytes:.0f} MB")
            for record in records[::100]:
                record["title"] += ": a revised version"
        keys = [row["key"] for row in top_phrases(index, newest(index), 1000)["commonest"]]
        large = _enlarged(index, Folder(f"{scratch}/large"))
        print()
        print_header(f"Search in {newest(large).documents:,} documents", "Documents found", "Seconds")
        for label, key in {"The commonest phrase": keys[0], "The 1,000th": keys[-1]}.items():
            started = time.monotonic()
            print_row(label, f"{len(search(large, key)):,}", f"{time.monotonic() - started:.3f}")
        print(f"\nThe whole `ske search` command: {ske('search', large.root, 'machine learning').wall:.2f} s")


def _enlarged(index: Folder, large: Folder) -> Folder:
    """The postings again and again under new ids, laid out as a night would: scoring a million takes hours."""
    snapshot = newest(index)
    copies, buckets = -(-_SEARCHED // snapshot.documents), 32
    postings = pa.concat_tables(index.read_table(snapshot.file("postings", at))[0] for at in range(snapshot.buckets))
    dealt = buckets_of(postings["key"].to_pylist(), buckets)
    for bucket in range(buckets):
        own = postings.filter(dealt == bucket)
        renamed = (own.set_column(1, "id", pc.binary_join_element_wise(own["id"], str(n), "-")) for n in range(copies))
        rows = pa.concat_tables(renamed).sort_by([("key", "ascending"), ("score", "descending")])
        large.write(table_file(snapshot.data, "postings", bucket), to_parquet(rows, row_group_size=POSTINGS_A_GROUP))
    content = index.read_json(snapshot_file(snapshot.number)) | {
        "buckets": buckets,
        "documents": copies * snapshot.documents,
    }
    large.write_json(snapshot_file(snapshot.number), content)
    return large


if __name__ == "__main__":
    main()
