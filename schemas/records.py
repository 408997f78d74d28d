"""Records on their way in: raw lines in work files, and the rejects among them."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass

import pyarrow as pa

from schemas.versions import FORMAT_VERSION

_BEGINNING_CHARS = 200

RAW = pa.schema(
    [("file", pa.string()), ("name", pa.string()), ("line", pa.int64()), ("json", pa.binary()), ("fault", pa.string())]
)


@dataclass(frozen=True, slots=True)
class Reject:
    """`reason` is a cause, then perhaps this record's particulars in brackets."""

    file: str
    line: int
    reason: str
    record: str

    @classmethod
    def of(cls, file: str, line: int, reason: str, record: str) -> "Reject":
        return cls(file, line, reason.encode(errors="backslashreplace").decode(), record[:_BEGINNING_CHARS])

    @property
    def cause(self) -> str:
        return self.reason.partition(" (")[0]

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.reason}"


@dataclass(frozen=True, slots=True)
class RawRecord:
    """A record of any input format, as JSON that is not yet parsed. `name` is its id, should it have none.

    `fault` says why it cannot be used, where the reader already knows.
    """

    file: str
    name: str
    line: int
    json: bytes
    fault: str | None = None

    def rejected(self, reason: str) -> Reject:
        return Reject.of(self.file, self.line, reason, self.json[: 4 * _BEGINNING_CHARS].decode(errors="replace"))


def raw_table(records: list[RawRecord]) -> pa.Table:
    return pa.table({name: [getattr(record, name) for record in records] for name in RAW.names}, RAW)


def raw_records(table: pa.Table) -> Iterator[RawRecord]:
    return map(RawRecord, *(table[name].to_pylist() for name in RAW.names))


def rejects_jsonl(rejects: Iterable[Reject]) -> bytes:
    return "".join(
        json.dumps(asdict(reject) | {"format_version": FORMAT_VERSION}) + "\n" for reject in rejects
    ).encode()
