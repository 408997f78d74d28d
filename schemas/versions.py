"""The format version that every file carries, and fingerprints of what made a file."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, is_dataclass
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from ske_core.errors import StorageError

FORMAT_VERSION = 1
METHOD_VERSION = 1
"""Raise it when the same input and settings give other results: finished shards are then made again."""
_METADATA_KEY = b"ske"


def fingerprint(*parts: Any) -> str:
    """Of plain values, sets and dataclasses; the same in every process."""
    text = json.dumps([METHOD_VERSION, *parts], sort_keys=True, default=_plain)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def to_json(content: Mapping[str, Any]) -> bytes:
    return (json.dumps({"format_version": FORMAT_VERSION, **content}, indent=2) + "\n").encode()


def from_json(data: bytes, name: str) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(data)
        version = content["format_version"]
    except (ValueError, KeyError, TypeError) as error:
        raise StorageError(f"{name}: is damaged or not SKE's ({error!r})") from error
    if version != FORMAT_VERSION:
        raise StorageError(f"{name}: has format {version}, which is newer than this SKE reads; upgrade SKE")
    return content


def stamped(schema: pa.Schema, notes: Mapping[str, Any] | None = None) -> pa.Schema:
    """The schema with the format version, and any notes, as its metadata."""
    return schema.with_metadata({_METADATA_KEY: to_json(notes or {})})


def to_parquet(table: pa.Table, notes: Mapping[str, Any] | None = None, row_group_size: int | None = None) -> bytes:
    sink = pa.BufferOutputStream()
    table = table.replace_schema_metadata(stamped(table.schema, notes).metadata)
    pq.write_table(table, sink, compression="zstd", row_group_size=row_group_size, write_page_checksum=True)
    return bytes(sink.getvalue())


def open_parquet(file: IO[bytes], name: str) -> tuple[pq.ParquetFile, dict[str, Any]]:
    """A file of ours, with its notes. Only its footer is read."""
    try:
        parquet = pq.ParquetFile(file, page_checksum_verification=True)
    except pa.ArrowInvalid as error:
        raise StorageError(f"{name}: is damaged ({error}); run the command that wrote it again") from error
    return parquet, from_json((parquet.schema_arrow.metadata or {}).get(_METADATA_KEY, b""), name)


def _plain(value: Any) -> Any:
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else sorted(value)
