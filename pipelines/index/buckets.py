"""A shuffle through files: the writer gives each bucket a row group, and each reader takes its own."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from pipelines.storage.folder import Folder
from schemas.versions import stamped
from ske_core.text.hashes import buckets_of


def write_dealt(folder: Folder, name: str, table: pa.Table, column: str, buckets: int) -> None:
    """Rows keep their order within a bucket."""
    bucket = buckets_of(table[column].to_pylist(), buckets)
    present, sizes = np.unique(bucket, return_counts=True)
    table, sink = table.take(bucket.argsort(kind="stable")), pa.BufferOutputStream()
    with pq.ParquetWriter(sink, stamped(table.schema, {"buckets": present.tolist()}), compression="zstd") as writer:
        for start, size in zip(sizes.cumsum() - sizes, sizes, strict=True):
            writer.write_table(table.slice(start, size), row_group_size=size)
    folder.write(name, bytes(sink.getvalue()))


def read_dealt(folder: Folder, names: Iterable[str], bucket: int) -> Iterator[pa.Table]:
    for name in names:
        with folder.parquet(name) as (parquet, notes):
            if bucket in notes["buckets"]:
                yield parquet.read_row_group(notes["buckets"].index(bucket), use_threads=False)
