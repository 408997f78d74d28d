"""A run as CSV, a row for each phrase."""

import csv
import json
from collections.abc import Iterable, Sequence
from typing import IO, Any

from schemas.keyphrases import Result
from ske_core.text.printable import printable

_COLUMNS = ["id", "rank", "text", "key", "score", "occurrences", "field", "start", "end"]


def write_csv(results: Iterable[Result], kept: Sequence[str], file: IO[str]) -> None:
    """The offsets are the first occurrence's. A document without phrases has one row, with only its id."""
    file.write("\ufeff")  # Without it, Excel reads UTF-8 as the system's code page.
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_cell, [*_COLUMNS, *kept]))
    for result in results:
        rows: list[list[Any]] = []
        for rank, phrase in enumerate(result.keyphrases, start=1):
            first = phrase.occurrences[0]
            entry = [phrase.text, phrase.key, round(phrase.score, 6), len(phrase.occurrences)]
            rows.append([rank, *entry, first.field, first.start, first.end])
        for row in rows or [[None] * (len(_COLUMNS) - 1)]:
            writer.writerow(map(_cell, [result.id, *row, *(result.kept[name] for name in kept)]))


def _cell(value: Any) -> Any:
    """A spreadsheet runs text that begins like a formula, unless an apostrophe comes first."""
    if isinstance(value, list):
        value = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    text = printable(value)
    return (
        f"'{text}"
        if text.lstrip().startswith(tuple("=+-@\uff1d\uff0b\uff0d\uff20")) or text[:1] in ("\t", "\n")
        else text
    )
