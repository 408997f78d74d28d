"""Splits input files into units of work.

Each file is read once, by one worker, and its raw records are set down in small work files. That costs a copy
of the input and buys exact line numbers, fingerprints of the content, and all workers for a single archive.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count

from pipelines.inputs.fields import Fields
from pipelines.inputs.listing import InputFile
from pipelines.inputs.readers import read_records
from pipelines.storage.folder import Folder
from pipelines.work.shards import finished
from schemas.records import RawRecord, raw_table
from schemas.versions import fingerprint

_SMALLEST, _LARGEST = 2**17, 2**20
"""Bytes a unit. The first are small, so that a small corpus uses every core; the largest takes `ske-mini` 40 s."""
_RECORD_OVERHEAD = 128


@dataclass(frozen=True, slots=True)
class Unit:
    """`records` weighs it for the progress bar."""

    name: str
    records: int

    @property
    def work_file(self) -> str:
        return f"work/{self.name}.parquet"

    @property
    def spans_file(self) -> str:
        return f"spans/{self.name}.parquet"


@dataclass(frozen=True, slots=True)
class Split:
    output: Folder
    fields: Fields
    pattern: str

    def __call__(self, files: Sequence[InputFile]) -> list[Unit]:
        label = re.sub(r"[^A-Za-z0-9.]+", "_", files[0].name)[-80:]
        units = []
        for number, records in enumerate(
            chunks(chain.from_iterable(read_records(file, self.fields) for file in files))
        ):
            unit = Unit(
                f"part-{label}-{number:06}-{fingerprint(digest(records), self.fields, self.pattern)}", len(records)
            )
            if finished(self.output, unit.spans_file) is None:
                self.output.write_table(unit.work_file, raw_table(records))
            units.append(unit)
        return units


def chunks(records: Iterable[RawRecord], size: int | None = None) -> Iterator[list[RawRecord]]:
    """Runs of records of about `size` bytes; without it, of a unit's size."""
    source = iter(records)
    for number in count():
        chunk, room = [], size or min(_SMALLEST << min(number // 16, 8), _LARGEST)
        for record in source:
            chunk.append(record)
            if (room := room - len(record.json) - _RECORD_OVERHEAD) <= 0:
                break
        if not chunk:
            return
        yield chunk


def digest(records: Iterable[RawRecord]) -> str:
    hashed = hashlib.sha256()
    for record in records:
        hashed.update(f"{record.file}\0{record.name}\0{record.line}\0{record.fault}\0".encode() + record.json + b"\n")
    return hashed.hexdigest()
