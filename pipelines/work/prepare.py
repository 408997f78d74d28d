"""Tags and mines one unit into a shard of `spans/`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pipelines.inputs.fields import Fields
from pipelines.storage.folder import Folder
from pipelines.work.shards import finished, publish
from pipelines.work.split import Unit
from schemas.keyphrases import kind_of
from schemas.records import RawRecord, Reject, raw_records
from schemas.spans import SpansRow, spans_table
from schemas.tally import Tally
from ske_core.candidates import prepare
from ske_core.extraction import Failure, attempt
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
    def work(raw: RawRecord) -> SpansRow:
        document, kept = fields.read(raw)
        return SpansRow(prepare(document, pattern), raw.file, raw.line, kept)

    rows, rejects = [], []
    for raw in records:
        outcome = attempt(work, raw)
        if isinstance(outcome, Failure):
            rejects.append(raw.rejected(outcome.reason))
        else:
            rows.append(outcome)
    return rows, rejects


def census(rows: Sequence[SpansRow]) -> Tally:
    tally = Tally()
    for row in rows:
        tally.counts["spans"] += len(row.tagged.spans.begin)
        tally.counts["not_english"] += looks_foreign(row.tagged.tokens.words)
        tally.kinds.update(f"{name}:{kind_of(value)}" for name, value in row.kept.items() if value is not None)
    return tally
