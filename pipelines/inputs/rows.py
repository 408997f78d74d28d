"""What the readers share: the size limit of a record, and lines read within it."""

import json
from collections.abc import Iterator, Mapping
from typing import IO, Any

MAX_RECORD_BYTES = 64 * 2**20
TOO_LARGE = f"the record is over the size limit of {MAX_RECORD_BYTES >> 20} MB; split it"


def lines(stream: IO[bytes]) -> Iterator[bytes]:
    """A line past the limit is cut just past it, and its rest is skipped without being held."""
    while line := stream.readline(MAX_RECORD_BYTES + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(2**20)
        yield line


def as_json(record: Mapping[str, Any]) -> bytes:
    """Bytes that were not UTF-8 come out as they went in, so that the record is rejected for them like a JSON line."""
    return json.dumps(record, ensure_ascii=False, default=_plain).encode(errors="surrogateescape")


def _plain(value: Any) -> str:
    return value.decode(errors="surrogateescape") if isinstance(value, bytes) else str(value)
