"""`keyphrases/*.parquet`: a row for each document, with its phrases, its gold and the columns that the user keeps."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from ske_core.documents import Keyphrase, Occurrence
from ske_core.evaluation.gold import Answer, GoldPhrase

_OCCURRENCE = pa.struct([("field", pa.string()), ("start", pa.int32()), ("end", pa.int32())])
PHRASES = pa.list_(
    pa.struct(
        [("text", pa.string()), ("key", pa.string()), ("score", pa.float64()), ("occurrences", pa.list_(_OCCURRENCE))]
    )
)
_FLAGS = [(name, pa.bool_()) for name in ("present", "candidate", "overlapping")]
KEYPHRASES = pa.schema(
    [
        ("id", pa.string()),
        ("keyphrases", PHRASES),
        ("gold", pa.list_(pa.struct([("text", pa.string()), ("key", pa.string()), *_FLAGS]))),
        ("gold_stems", pa.string()),
    ]
)
_KEPT_TYPES = {
    "boolean": pa.bool_(),
    "integer": pa.int64(),
    "number": pa.float64(),
    "strings": pa.list_(pa.string()),
    "string": pa.string(),
}


@dataclass(frozen=True, slots=True)
class Result:
    id: str
    keyphrases: Sequence[Keyphrase]
    gold: Sequence[GoldPhrase]
    gold_stems: Mapping[str, Sequence[Sequence[str]]] | None
    kept: Mapping[str, Any]

    def answer(self) -> Answer:
        return Answer([phrase.text for phrase in self.keyphrases], self.gold, self.gold_stems)


def phrase_entry(phrase: Keyphrase) -> dict[str, Any]:
    """A keyphrase as plain values, for Parquet and JSON alike."""
    places = [{"field": place.field, "start": place.start, "end": place.end} for place in phrase.occurrences]
    return {"text": phrase.text, "key": phrase.key, "score": phrase.score, "occurrences": places}


def kind_of(value: Any) -> str:
    """The narrowest column type for one kept value."""
    if isinstance(value, bool):
        return "boolean"
    if isinstance(value, int):
        return "integer" if abs(value) < 2**53 else "string"
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "strings"
    return "number" if isinstance(value, float) else "string"


def common_kind(kinds: Iterable[str]) -> str:
    """The column type that holds values of all these kinds. A string holds anything, as JSON."""
    distinct = set(kinds)
    if distinct == {"integer", "number"}:
        return "number"
    return distinct.pop() if len(distinct) == 1 else "string"


def results_table(results: Sequence[Result], kept_kinds: Mapping[str, str]) -> pa.Table:
    columns = [
        [result.id for result in results],
        [list(map(phrase_entry, result.keyphrases)) for result in results],
        [[(p.text, p.key, p.present, p.candidate, p.overlapping) for p in result.gold] for result in results],
        [json.dumps(result.gold_stems) if result.gold_stems else None for result in results],
    ]
    table = pa.table(columns, schema=KEYPHRASES)
    for name, kind in kept_kinds.items():
        values = [result.kept.get(name) for result in results]
        if kind == "string":
            values = [v if v is None or isinstance(v, str) else json.dumps(v, ensure_ascii=False) for v in values]
        table = table.append_column(name, pa.array(values, _KEPT_TYPES[kind]))
    return table


def results_of(table: pa.Table) -> Iterator[Result]:
    for row in table.to_pylist():
        identifier, entries, gold, stems = map(row.pop, KEYPHRASES.names)
        phrases = [
            Keyphrase(
                entry["text"], entry["key"], entry["score"], tuple(Occurrence(**at) for at in entry["occurrences"])
            )
            for entry in entries
        ]
        yield Result(identifier, phrases, [GoldPhrase(**entry) for entry in gold], stems and json.loads(stems), row)
