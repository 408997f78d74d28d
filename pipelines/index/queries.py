"""Reads the newest snapshot."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pipelines.index.snapshots import latest
from pipelines.storage.folder import Folder
from schemas.index import FREQUENCIES, POSTINGS, Snapshot
from ske_core.errors import StorageError
from ske_core.text.hashes import buckets_of


def newest(index: Folder) -> Snapshot:
    if (snapshot := latest(index)) is None:
        raise StorageError(f"{index.root}: holds no finished index; build one with `ske index INPUT --index DIR`")
    return snapshot


def search(index: Folder, key: str) -> pa.Table:
    """The phrase's postings, best first. One file is opened, and only the row groups that can hold the key are read."""
    snapshot = newest(index)
    with index.parquet(snapshot.file("postings", int(buckets_of([key], snapshot.buckets)[0]))) as (parquet, _):
        bounds = (parquet.metadata.row_group(group).column(0).statistics for group in range(parquet.num_row_groups))
        groups = [
            group for group, keys in enumerate(bounds) if keys and keys.has_min_max and keys.min <= key <= keys.max
        ]
        rows = parquet.read_row_groups(groups, use_threads=False) if groups else POSTINGS.empty_table()
    return rows.filter(pc.equal(rows["key"], key))


def top_phrases(index: Folder, snapshot: Snapshot, limit: int) -> dict[str, list[dict[str, Any]]]:
    """The commonest phrases, and those that gained most documents since the previous snapshot."""
    empty = FREQUENCIES.append(pa.field("gain", pa.int64())).empty_table()
    best = {"documents": empty, "gain": empty}
    for bucket in range(snapshot.buckets):
        rows = index.read_table(snapshot.file("phrases", bucket))[0]
        rows = rows.append_column("gain", pc.subtract(rows["documents"], rows["previous_documents"]))
        for column, kept in best.items():
            both = pa.concat_tables([kept, rows.filter(pc.greater(rows[column], 0))])
            best[column] = both.sort_by([(column, "descending"), ("key", "ascending")]).slice(0, limit)
    return {
        "commonest": best["documents"].to_pylist(),
        "rising": best["gain"].to_pylist() if snapshot.number > 1 else [],
    }
