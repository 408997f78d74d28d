"""Reads CSV and TSV files that have a header."""

import csv
import io
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from pipelines.inputs.fields import Fields
from pipelines.inputs.listing import InputFile
from pipelines.inputs.rows import MAX_RECORD_BYTES, as_json
from ske_core.errors import InputError

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 20


def delimited_records(
    stream: io.BufferedReader, file: InputFile, fields: Fields
) -> Iterator[tuple[int, bytes, str | None]]:
    """Each row's first line, its JSON, and why it cannot be used."""
    csv.field_size_limit(2 * MAX_RECORD_BYTES)
    text = io.TextIOWrapper(stream, "utf-8-sig", errors="surrogateescape", newline="")
    source = iter(partial(text.readline, 4 * MAX_RECORD_BYTES), "")
    opening = list(islice(source, _HEADER_WITHIN))
    if not any(map(str.strip, opening)):
        return
    above, delimiter = _find_header(opening, fields)
    for number, line in enumerate(opening[:above], start=1):
        if line.strip(f"{_DELIMITERS} \r\n") and not line.lower().lstrip('"').startswith("sep="):
            yield number, _bytes(line), "the line stands above the header"
    header: list[str] = []
    for number, row, raw in _rows(chain(opening[above:], source), delimiter, above + 1):
        if row is None:
            yield number, _bytes(raw), "broken quoting; double each quotation mark inside a quoted cell"
        elif not header:
            header = _checked(row, fields)
        elif any(map(str.strip, row[len(header) :])):
            yield number, _bytes(raw), f"more cells than the header has ({len(row)}, not {len(header)})"
        elif row == header:
            yield number, _bytes(raw), "the header is repeated"
        elif any(map(str.strip, row)):
            yield number, as_json({name: cell or None for name, cell in zip(header, row, strict=False)}), None


def _find_header(opening: list[str], fields: Fields) -> tuple[int, str]:
    """The first line that names a text field, or else the first of all; and the delimiter that splits it most."""

    def merit(place: tuple[int, str]) -> tuple[bool, int, int]:
        number, delimiter = place
        names = next(csv.reader([opening[number][:100_000]], delimiter=delimiter, skipinitialspace=True))
        return fields.has_text(dict.fromkeys(names)), -number, len(names)

    return max(((at, mark) for at, line in enumerate(opening) if line.strip() for mark in _DELIMITERS), key=merit)


def _checked(header: list[str], fields: Fields) -> list[str]:
    if twice := next((name for name in header if header.count(name) > 1 and fields.has_text({name: ""})), None):
        raise InputError(f"the header has two columns named {twice}; rename one")
    return header


def _rows(lines: Iterator[str], delimiter: str, number: int) -> Iterator[tuple[int, list[str] | None, str]]:
    """Each row's first line, its cells (None if its quoting is broken) and its first line's text."""
    taken: list[str] = []

    def take(line: str) -> str:
        taken.append(line)
        return line

    reader = csv.reader(map(take, lines), delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")
    while True:
        try:
            row: list[str] | None = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if len(taken) > 1:  # Which of these lines are records is anyone's guess.
                raise InputError(f"line {number}: a quoted cell is not closed properly ({error})") from None
            # Many programs write tab-separated text without quoting, so a cell may simply begin with a quotation.
            row = taken[0].rstrip("\r\n").split("\t") if delimiter == "\t" else None
        yield number, row, taken[0]
        number += len(taken)
        taken.clear()


def _bytes(line: str) -> bytes:
    return line[:1000].rstrip().encode(errors="surrogateescape")
