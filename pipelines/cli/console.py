"""Writing to a terminal. Users' text may hold escape sequences, so it all passes through `printable`."""

import json
import sys
from collections.abc import Sequence
from typing import Any

from ske_core.text.printable import one_line, printable


def say(message: str) -> None:
    """A message for the user, apart from the results."""
    print(printable(message), file=sys.stderr, flush=True)


def print_json(value: Any) -> None:
    """One line. JSON escapes the first 32 controls; the others are escaped here."""
    line = json.dumps(value, ensure_ascii=False)
    print(line if line.isprintable() else json.dumps(value))


def print_table(rows: Sequence[Sequence[object]]) -> None:
    cells = [[f"{cell:.3f}" if isinstance(cell, float) else one_line(str(cell)) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), 60) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
