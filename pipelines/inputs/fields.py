"""Picks a document's id, text and gold out of a record."""

import ast
import json
import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from schemas.records import RawRecord
from ske_core.documents import Document
from ske_core.errors import InputError

TEXT_FIELDS = ("title", "abstract", "text", "body")
GOLD_FIELDS = ("keyphrases", "keywords", "keyword")
MAX_GOLD_PHRASES = 1000

Record = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Fields:
    """The user's names, in any letter case, with dots for nested fields. Empty or None means the defaults."""

    id: str | None = None
    text: tuple[str, ...] = ()
    gold: str | None = None
    keep: tuple[str, ...] = ()

    def read(self, raw: RawRecord) -> tuple[Document, dict[str, Any]]:
        """The document and the kept values. Raises `InputError` with the reason to reject the record."""
        return self.pick(parse(raw), raw.name)

    def pick(self, record: Record, fallback_id: str) -> tuple[Document, dict[str, Any]]:
        found = [entry for name in self.text or TEXT_FIELDS if (entry := _find(record, name))]
        if not found:
            raise InputError(f"no text field ({self.mismatch(record)})")
        texts = {name: _text(name, value) for name, value in found if not _is_null(value)}
        golds = (_value(record, name) for name in ([self.gold] if self.gold else GOLD_FIELDS))
        gold = next((_gold(value) for value in golds if value is not None), None)
        identifier = _identifier(_value(record, self.id or "id")) or fallback_id
        kept = {name: _value(record, name) for name in self.keep}
        try:
            for text in (identifier, *texts, *texts.values(), *(gold or ())):
                text.encode()
            json.dumps(kept, ensure_ascii=False, default=str).encode()
        except UnicodeEncodeError as error:
            raise InputError(f"a lone surrogate, half of a character ({error.object[error.start]!a})") from None
        return Document(identifier, texts, gold, _gold_stems(record.get("gold_stems"))), kept

    def has_text(self, record: Record) -> bool:
        return any(_find(record, name) for name in self.text or TEXT_FIELDS)

    def mismatch(self, record: Record) -> str:
        return f"looked for {', '.join(self.text or TEXT_FIELDS)}; found {', '.join(map(str, record))[:200] or 'none'}"


def parse(raw: RawRecord) -> Record:
    if raw.fault:
        raise InputError(raw.fault)
    try:
        record = json.loads(raw.json.decode("utf-8-sig"), strict=False)
    except UnicodeDecodeError as error:
        raise InputError(f"invalid UTF-8 (byte {error.start + 1}); save the file as UTF-8") from None
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg}, at character {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else error
        raise InputError(f"broken JSON ({cause})") from None
    if not isinstance(record, dict):
        raise InputError("not a JSON object")
    return record


def has_field(record: Record, name: str) -> bool:
    return _find(record, name) is not None


def _find(record: Record, name: str) -> tuple[str, Any] | None:
    """The field's name as the record spells it, and its value."""
    if name in record:
        return name, record[name]
    wanted = name.casefold()
    for key, value in record.items():
        folded = str(key).strip().casefold()
        if folded == wanted:
            return key, value
        nested = isinstance(value, Mapping) and wanted.startswith(f"{folded}.")
        if nested and (inner := _find(value, name[len(folded) + 1 :])):
            return f"{key}.{inner[0]}", inner[1]
    return None


def _value(record: Record, name: str) -> Any:
    entry = _find(record, name)
    return None if entry is None or _is_null(entry[1]) else entry[1]


def _is_null(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))  # pandas writes NaN for a missing text.


def _text(name: str, value: Any) -> str:
    if isinstance(value, str | int | float):
        return str(value)
    if isinstance(value, list | tuple) and all(item is None or isinstance(item, str) for item in value):
        parts = [item for item in value if item is not None]
        paragraphs = 2 * sum(" " in part for part in parts) >= len(parts)
        return ("\n\n" if paragraphs else " ").join(parts)
    raise InputError(
        f"a text field holds no text ({name} is a {type(value).__name__}); name its parts in --text-fields"
    )


def _identifier(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else json.dumps(value) if isinstance(value, dict | list) else str(value)


def _gold(value: Any) -> tuple[str, ...]:
    if isinstance(value, str) and value.startswith(("['", '["', "[]")):  # A list, as pandas writes it into a CSV.
        with suppress(ValueError, SyntaxError, RecursionError):
            value = ast.literal_eval(value)
    items = value if isinstance(value, list | tuple) else value.split(";") if isinstance(value, str) else [value]
    if any(isinstance(item, dict | list) for item in items):
        raise InputError("the gold is neither a list of strings nor one string; name another --gold-field")
    if len(items) > MAX_GOLD_PHRASES:
        raise InputError(f"the gold is over the limit of {MAX_GOLD_PHRASES:,} phrases ({len(items):,})")
    return tuple(phrase for item in items if item is not None and (phrase := str(item).strip()))


def _gold_stems(value: Any) -> dict[str, list[list[str]]] | None:
    if value is None:
        return None
    if isinstance(value, dict) and all(
        isinstance(phrases, list) and all(isinstance(forms, list) for forms in phrases) for phrases in value.values()
    ):
        return value
    raise InputError('gold_stems is not of the form {"combined": [["stems", "alternative"], ...]}')
