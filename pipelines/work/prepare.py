"""Tags and mines one unit into a shard of `spans/`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from pipelines.inputs.fields import Fields
from pipelines.storage.folder import Folder
from pipelines.work.shards import finished, publish
from pipelines.work.split import Unit
from schemas.keyphrases import kind_of
from schemas.records import RawRecord, Reject, raw_records
from schemas.spans import SpansRow, spans_table
from schemas.tally import Tally
from ske_core.candidates import prepare_all
from ske_core.extraction import Failure, attempt, isolating
from ske_core.text.language import looks_foreign


@dataclass(frozen=True, slots=True)
class PrepareShard:
    output: Folder
    fields: Fields
    pattern: str

    def __call__(self, unit: Unit) -> Tally:
        if tally := finished(self.output, unit.spans_file):
            return tally
        rows, rejects = prepare_records(
            raw_records(self.output.read_table(unit.work_file)[0]), self.fields, self.pattern
        )
        tally = census(rows)
        tally.counts["read"] = unit.records
        return publish(self.output, unit.spans_file, spans_table(rows), tally, rejects)


def prepare_records(records: Iterable[RawRecord], fields: Fields, pattern: str) -> tuple[list[SpansRow], list[Reject]]:
    readable, documents, rows, rejects = [], [], [], []
    for raw in records:
        read = attempt(fields.read, raw)
        if isinstance(read, Failure):
            rejects.append(raw.rejected(read.reason))
        else:
            documents.append(read[0])
            readable.append((raw, read[1]))
    for (raw, kept), tagged in zip(readable, isolating(partial(prepare_all, pattern=pattern), documents), strict=True):
        if isinstance(tagged, Failure):
            rejects.append(raw.rejected(tagged.reason))
        else:
            rows.append(SpansRow(tagged, raw.file, raw.line, kept))
    return rows, rejects


def census(rows: Sequence[SpansRow]) -> Tally:
    tally = Tally()
    for row in rows:
        tally.counts["spans"] += len(row.tagged.spans.begin)
        tally.counts["not_english"] += looks_foreign(row.tagged.tokens.words)
        tally.kinds.update(f"{name}:{kind_of(value)}" for name, value in row.kept.items() if value is not None)
    return tally
