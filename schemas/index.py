"""The index: a snapshot's manifest and its three tables."""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from schemas.keyphrases import PHRASES

DOCUMENTS = pa.schema([("id", pa.string()), ("content_hash", pa.string()), ("keyphrases", PHRASES)])
POSTINGS = pa.schema([("key", pa.string()), ("id", pa.string()), ("score", pa.float64()), ("text", pa.string())])
FREQUENCIES = pa.schema(
    [("key", pa.string()), ("text", pa.string()), ("documents", pa.int64()), ("previous_documents", pa.int64())]
)


@dataclass(frozen=True, slots=True)
class Snapshot:
    """One night. Its tables lie under `data`, each in `buckets` files: by the CRC-32 of the id, or of the key."""

    number: int
    created: str
    data: str
    buckets: int
    documents: int
    model: str
    fingerprint: str
    counts: dict[str, int]
    not_english: int
    reject_reasons: list[dict[str, Any]]

    def file(self, table: str, bucket: int) -> str:
        """Also for a bucket of a later snapshot that has more: their number only ever doubles."""
        return table_file(self.data, table, bucket % self.buckets)


def snapshot_file(number: int) -> str:
    return f"snapshots/{number:08}.json"


def table_file(data: str, table: str, bucket: int) -> str:
    return f"{data}/{table}/{bucket:05}.parquet"
