"""`ExtractKeyphrases`, for users' own pipelines."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, Unpack

import apache_beam as beam
from apache_beam.metrics import Metrics

from pipelines.inputs.fields import Fields
from pipelines.storage import is_remote
from pipelines.work.models import ModelRef, find_model
from schemas.keyphrases import phrase_entry
from ske_core.candidates import prepare
from ske_core.errors import InputError
from ske_core.extraction import Failure, attempt, extract
from ske_core.rankers import DEFAULT_MODEL
from ske_core.selection import Options, Selection


class ExtractKeyphrases(beam.PTransform):
    """From records (mappings, or plain strings) to keyphrases, in batch and streaming pipelines.

    The result has two collections. `results` holds `{"id", "keyphrases"}` and any `keep_fields`, with the entries of
    `keyphrases/*.parquet`; the id is None where the record has none. `failures` holds `{"record", "reason"}`.
    Each element keeps its window and timestamp. `model` is loaded once a process; workers on other machines need a
    shipped model's name or a `gs://` folder. The further options are those of `Extractor.extract`.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = DEFAULT_MODEL,
        top_k: int = 10,
        *,
        device: Literal["auto", "cpu", "cuda"] = "auto",
        id_field: str | None = None,
        text_fields: Sequence[str] = (),
        keep_fields: Sequence[str] = (),
        **options: Unpack[Options],
    ) -> None:
        super().__init__()
        location = os.fspath(model)
        found = find_model(location)
        reference = ModelRef(location if is_remote(location) else found.name, found.fingerprint(), device)
        fields = Fields(id_field, _names(text_fields), keep=_names(keep_fields))
        self._extract = _Extract(reference, found.pattern, fields, Selection.of(top_k, found.cutoff, **options))

    def expand(self, records: Any) -> Any:
        return records | beam.ParDo(self._extract).with_outputs("failures", main="results")


class _Extract(beam.DoFn):
    def __init__(self, model: ModelRef, pattern: str, fields: Fields, selection: Selection) -> None:
        self._model, self._pattern, self._fields, self._selection = model, pattern, fields, selection

    def setup(self) -> None:
        self._ranker = self._model.load()

    def process(self, record: Any) -> Iterator[Any]:
        outcome = attempt(self._result, record)
        if isinstance(outcome, Failure):
            Metrics.counter("ske", "rejects").inc()
            yield beam.pvalue.TaggedOutput("failures", {"record": record, "reason": outcome.reason})
        else:
            Metrics.counter("ske", "documents").inc()
            yield outcome

    def _result(self, record: Any) -> dict[str, Any]:
        if isinstance(record, str):
            record = {self._fields.text[0] if self._fields.text else "text": record}
        if not isinstance(record, Mapping):
            raise InputError(f"a record is a mapping or a string, not {type(record).__name__}")
        document, kept = self._fields.pick(record, "")
        (phrases,) = extract(self._ranker, [prepare(document, self._pattern)], self._selection)
        return kept | {"id": document.id or None, "keyphrases": list(map(phrase_entry, phrases))}


def _names(fields: Sequence[str]) -> tuple[str, ...]:
    return tuple(fields.split(",") if isinstance(fields, str) else fields)
