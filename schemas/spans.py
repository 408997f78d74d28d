"""`spans/*.parquet`: a row for each document, with all that scoring needs."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ske_core.candidates import occurrences
from ske_core.documents import Document, Ints, Spans, TaggedDocument, Tokens
from ske_core.text.tagger import TAGS
from ske_core.text.tokenizer import words_at

_TOKEN = pa.struct([(name, pa.int32()) for name in ("field", "start", "end", "sentence")] + [("tag", pa.string())])
_SPAN = pa.struct([(name, pa.int32()) for name in ("begin", "end", "phrase")] + [("key", pa.string())])
SPANS = pa.schema(
    [
        ("id", pa.string()),
        ("file", pa.string()),
        ("line", pa.int64()),
        ("fields", pa.list_(pa.struct([("name", pa.string()), ("text", pa.string())]))),
        ("tokens", pa.list_(_TOKEN)),
        ("spans", pa.list_(_SPAN)),
        ("gold", pa.list_(pa.string())),
        ("gold_stems", pa.string()),
        ("kept", pa.string()),
    ]
)
DOCUMENT_COLUMNS = ["id", "fields", "gold", "gold_stems"]


@dataclass(frozen=True, slots=True)
class SpansRow:
    """`kept` holds the values of the fields that the user wants carried into the results."""

    tagged: TaggedDocument
    file: str
    line: int
    kept: Mapping[str, Any]


def spans_table(rows: Sequence[SpansRow]) -> pa.Table:
    if not rows:
        return SPANS.empty_table()
    tagged = [row.tagged for row in rows]
    tokens, spans = [item.tokens for item in tagged], [item.spans for item in tagged]
    tags = pa.array(TAGS).take(np.concatenate([item.tags for item in tagged]))
    first_key = np.cumsum([0, *(len(item.keys) for item in spans)])
    keys = pa.array([key for item in spans for key in item.keys], pa.string())
    keys = keys.take(np.concatenate([item.phrase + first for item, first in zip(spans, first_key, strict=False)]))
    documents = [item.document for item in tagged]
    columns = [
        [document.id for document in documents],
        [row.file for row in rows],
        [row.line for row in rows],
        [list(document.fields.items()) for document in documents],
        _lists(_TOKEN, tokens, tags),
        _lists(_SPAN, spans, keys),
        [document.gold for document in documents],
        [json.dumps(document.gold_stems) if document.gold_stems else None for document in documents],
        [json.dumps(row.kept) if row.kept else None for row in rows],
    ]
    return pa.table(columns, schema=SPANS)


def documents_of(table: pa.Table) -> Iterator[Document]:
    """From a table with at least `DOCUMENT_COLUMNS`."""
    for identifier, fields, gold, stems in zip(*(table[name].to_pylist() for name in DOCUMENT_COLUMNS), strict=True):
        texts = {field["name"]: field["text"] for field in fields}
        yield Document(identifier, texts, None if gold is None else tuple(gold), stems and json.loads(stems))


def spans_rows(table: pa.Table) -> Iterator[SpansRow]:
    token_ranges, token_columns, tags = _flat(table["tokens"])
    span_ranges, span_columns, keys = _flat(table["spans"])
    tag_numbers = pc.index_in(tags, pa.array(TAGS)).to_numpy().astype(np.uint8)
    phrase_keys = _phrase_keys(span_ranges, span_columns, keys)
    places = zip(*(table[name].to_pylist() for name in ("file", "line", "kept")), strict=True)
    for document, own_tokens, own_spans, own_keys, (file, line, kept) in zip(
        documents_of(table), token_ranges, span_ranges, phrase_keys, places, strict=True
    ):
        field, start, end, sentence = (column[own_tokens] for column in token_columns)
        bounds = pairwise(field.searchsorted(np.arange(len(document.fields) + 1)))
        words: list[str] = []
        for text, (low, high) in zip(document.fields.values(), bounds, strict=True):
            words += words_at(text, start[low:high], end[low:high])
        begin, stop, phrase = (column[own_spans] for column in span_columns)
        tokens, spans = Tokens(words, field, start, end, sentence), Spans(begin, stop, phrase, own_keys)
        yield SpansRow(
            TaggedDocument(document, tokens, tag_numbers[own_tokens], spans), file, line, json.loads(kept or "{}")
        )


def distinct_keys(table: pa.Table) -> list[str]:
    """Each document's phrase keys, one after the other."""
    return list(chain.from_iterable(_phrase_keys(*_flat(table["spans"]))))


def _phrase_keys(documents: Sequence[slice], columns: Sequence[Ints], keys: pa.Array) -> Iterator[list[str]]:
    """Each document's keys, by phrase number. One `take` serves them all: a call for each is slow."""
    *_, phrase = columns
    firsts = [occurrences(phrase[own])[1] + own.start for own in documents]
    taken = iter(keys.take(np.concatenate([np.zeros(0, np.int64), *firsts])).to_pylist())
    return (list(islice(taken, len(own))) for own in firsts)


def _lists(struct: pa.StructType, items: Sequence[Any], last: pa.Array) -> pa.ListArray:
    """A list of structs for each item: its integer columns by name, and `last`, which spans all items."""
    names = [field.name for field in struct][:-1]
    columns = [np.concatenate([getattr(item, name) for item in items], dtype=np.int32) for name in names]
    offsets = np.cumsum([0, *(len(getattr(item, names[0])) for item in items)], dtype=np.int32)
    return pa.ListArray.from_arrays(offsets, pa.StructArray.from_arrays([*columns, last], fields=list(struct)))


def _flat(column: pa.ChunkedArray) -> tuple[list[slice], list[Ints], pa.Array]:
    lists = column.combine_chunks()
    *numbers, last = lists.values.flatten()
    return [slice(*pair) for pair in pairwise(lists.offsets.to_pylist())], [part.to_numpy() for part in numbers], last
