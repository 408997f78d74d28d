"""Reads a file of any format as one stream of raw records.

Beam's own readers are not used: they accept a truncated archive, and die on one bad byte.
"""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from pipelines.inputs.delimited import delimited_records
from pipelines.inputs.fields import Fields, Record, has_field, parse
from pipelines.inputs.listing import InputFile
from pipelines.inputs.rows import MAX_RECORD_BYTES, TOO_LARGE, as_json, lines
from pipelines.storage import storage_for
from schemas.records import RawRecord
from ske_core.errors import InputError

_JSON_ARRAY = re.compile(rb"(?:\xef\xbb\xbf)?\s*\[\s*(?:\{|\]\s*$)")
_ARCHIVES = {
    b"\x1f\x8b": "gzip",
    b"BZh9": "bzip2",
    b"\x28\xb5\x2f\xfd": "zstd",
    b"\xfd7zXZ": "xz",
    b"PK\x03\x04": "zip or Excel",
}
_ROWS_A_BATCH = 64


def read_records(file: InputFile, fields: Fields) -> Iterator[RawRecord]:
    """Raises `InputError` for a file that cannot be read as a whole, or that lacks the fields named."""
    wanted = [name for name in (fields.id, fields.gold) if name and file.format != "text"]
    has_text, sample = False, None
    for raw in _read(file, fields):
        if wanted or not has_text:
            with suppress(InputError):
                sample = parse(raw)
                has_text = has_text or fields.has_text(sample)
                wanted = [name for name in wanted if not has_field(sample, name)]
        yield raw
    if sample is not None and not has_text:
        advice = f"Name yours with --text-fields {_likely_text(sample)}."
        raise InputError(f"{file.path}: no record has a text field ({fields.mismatch(sample)}). {advice}")
    if sample is not None and wanted:
        raise InputError(f"{file.path}: no record has the field {wanted[0]} (found {', '.join(sample)[:200]})")


def _read(file: InputFile, fields: Fields) -> Iterator[RawRecord]:
    try:
        with storage_for(file.path).open(file.path, streaming=file.format != "parquet") as stored:
            if file.format == "parquet":
                rows = _parquet(stored)
            else:
                plain: Any = pa.CompressedInputStream(stored, file.compression) if file.compression else stored
                stream = io.BufferedReader(plain)
                refuse_binary(stream.peek(4))
                reader = {"jsonl": _jsonl, "csv": delimited_records, "text": _text}[file.format]
                rows = reader(stream, file, fields)
            for line, content, fault in rows:
                if len(content) > MAX_RECORD_BYTES:
                    content, fault = content[:1000], TOO_LARGE
                name = file.name if file.format == "text" else f"{file.name}:{line}"
                yield RawRecord(file.path, name, line, content, fault)
    except InputError as error:
        raise InputError(f"{file.path}: {error}") from None
    except (OSError, pa.ArrowException) as error:
        if isinstance(error, OSError) and error.errno:
            raise
        raise InputError(f"{file.path}: the file is truncated or damaged ({error}); fetch it again") from None


def refuse_binary(start: bytes) -> None:
    if kind := next((kind for magic, kind in _ARCHIVES.items() if start.startswith(magic)), None):
        raise InputError(f"holds {kind} data; unpack or export it, or end its name in .gz, .bz2 or .zst if it is one")
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in start[:4]:
        raise InputError("is UTF-16, not UTF-8; convert it: iconv -f UTF-16 -t UTF-8")


def _jsonl(stream: io.BufferedReader, file: InputFile, fields: Fields) -> Iterator[tuple[int, bytes, str | None]]:
    if _JSON_ARRAY.match(stream.peek(4096)):
        raise InputError("is one JSON array, not a record a line; convert it: jq -c '.[]' FILE > FILE.jsonl")
    for number, line in enumerate(lines(stream), start=1):
        if (
            content := line
            if len(line) > MAX_RECORD_BYTES
            else line.removeprefix(codecs.BOM_UTF8).strip(b" \t\r\n\x1a")
        ):
            yield number, content, None


def _text(stream: io.BufferedReader, file: InputFile, fields: Fields) -> Iterator[tuple[int, bytes, str | None]]:
    text = stream.read(MAX_RECORD_BYTES + 1).decode("utf-8-sig", errors="surrogateescape")
    yield 1, as_json({fields.text[0] if fields.text and "text" not in fields.text else "text": text}), None


def _parquet(stored: IO[bytes]) -> Iterator[tuple[int, bytes, str | None]]:
    number = 0
    for batch in pq.ParquetFile(stored, buffer_size=2**20).iter_batches(_ROWS_A_BATCH, use_threads=False):
        for number, row in enumerate(batch.to_pylist(maps_as_pydicts="lossy"), start=number + 1):  # noqa: B020
            yield number, as_json(row), None


def _likely_text(record: Record) -> str:
    names = [name for name, value in record.items() if isinstance(value, str) and " " in value]
    return ",".join((names or list(record))[:4])
