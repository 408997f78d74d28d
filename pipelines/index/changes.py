"""Finds the documents that are new or changed, and scores them."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import pyarrow as pa

from pipelines.index.buckets import read_dealt, write_dealt
from pipelines.index.night import Night
from pipelines.inputs.fields import parse
from pipelines.inputs.listing import InputFile
from pipelines.inputs.readers import read_records
from pipelines.work.prepare import census, prepare_records
from pipelines.work.score import score_rows
from pipelines.work.shards import finished, publish, record_rejects, stem_of
from pipelines.work.split import chunks, digest
from schemas.index import DOCUMENTS
from schemas.keyphrases import phrase_entry
from schemas.records import RawRecord, Reject, raw_records, raw_table
from schemas.tally import Tally
from schemas.versions import fingerprint
from ske_core.documents import Document
from ske_core.errors import InputError

_SCAN_BYTES = 2**25
_KNOWN = pa.schema([DOCUMENTS.field("id"), DOCUMENTS.field("content_hash")])


@dataclass(frozen=True, slots=True)
class BucketTask:
    """One bucket, and the files of the step before that hold its rows."""

    bucket: int
    files: Sequence[str]


def content_hash(document: Document) -> str:
    return hashlib.sha256(json.dumps(list(document.fields.items())).encode()).hexdigest()[:24]


def scan(night: Night, group: tuple[int, Sequence[InputFile]]) -> Tally:
    """Deal a group of input files into buckets by id."""
    number, files = group
    tally = Tally()
    records = chain.from_iterable(read_records(file, night.fields) for file in files)
    for part, chunk in enumerate(chunks(records, _SCAN_BYTES)):
        kept, ids, hashes, rejects = [], [], [], []
        for raw in chunk:
            try:
                # A line number would name another document in tomorrow's file of the same name.
                numbered = night.policy.append and files[0].format != "text"
                document = night.fields.pick(parse(raw), "" if numbered else raw.name)[0]
                if not document.id:
                    raise InputError("no id, which --append needs; name the field with --id-field")
            except InputError as error:
                rejects.append(raw.rejected(str(error)))
                continue
            kept.append(raw)
            ids.append(document.id)
            hashes.append(content_hash(document))
        name = f"{night.work}/scan/{number:06}-{part:06}.parquet"
        table = raw_table(kept).append_column("id", pa.array(ids, pa.string()))
        write_dealt(night.index, name, table.append_column("hash", pa.array(hashes, pa.string())), "id", night.buckets)
        record_rejects(night.index, f"{night.data}/rejects/read-{stem_of(name)}.jsonl", tally, rejects)
        tally.counts["read"] += len(chunk)
        tally.shards.append(name)
    return tally


def compare(night: Night, task: BucketTask) -> Tally:
    """Set down the bucket's records that need scoring, and the ids whose rows are carried over."""
    before = night.yesterday("documents", _KNOWN, task.bucket)
    known = dict(zip(before["id"].to_pylist(), before["content_hash"].to_pylist(), strict=True))
    same_model, tally = night.same_model, Tally()
    unchanged: dict[str, bool] = {}
    rejects: list[Reject] = []

    def changed() -> Iterator[RawRecord]:
        for table in read_dealt(night.index, task.files, task.bucket):
            for raw, name, content in zip(
                raw_records(table), table["id"].to_pylist(), table["hash"].to_pylist(), strict=True
            ):
                if name in unchanged:
                    rejects.append(raw.rejected(f"the id stands twice, and its first record is kept ({name})"))
                    continue
                unchanged[name] = same_model and known.get(name) == content
                if not unchanged[name]:
                    yield raw

    for records in chunks(changed()):
        identity = fingerprint(digest(records), night.fields, night.scoring.fingerprint())
        tally.shards.append(f"{night.work}/changed/{task.bucket:05}-{identity}.parquet")
        night.index.write_table(tally.shards[-1], raw_table(records))
    carried = [name for name in known if unchanged.get(name, night.policy.append)]
    night.index.write_table(carried_file(night, task.bucket), pa.table({"id": pa.array(carried, pa.string())}))
    record_rejects(night.index, f"{night.data}/rejects/twice-{task.bucket:05}.jsonl", tally, rejects)
    tally.counts["reused"] = sum(unchanged.values())
    tally.counts["removed"] = 0 if night.policy.append else len(known.keys() - unchanged.keys())
    return tally


def score(night: Night, changed_file: str) -> Tally:
    name, rejects_at = f"{night.scored}/{stem_of(changed_file)}.parquet", f"{night.data}/rejects"
    # A shard with rejects is made again, so that they are listed with this run's snapshot.
    if (tally := finished(night.index, name)) and not tally.counts["rejected"]:
        return tally
    rows, rejects = prepare_records(raw_records(night.index.read_table(changed_file)[0]), night.fields, night.pattern)
    results, failures = score_rows(rows, night.scoring.model.load(), night.scoring.selection)
    hashes = {row.tagged.document.id: content_hash(row.tagged.document) for row in rows}
    ids = [result.id for result in results]
    phrases = [list(map(phrase_entry, result.keyphrases)) for result in results]
    table = pa.table([ids, [hashes[name] for name in ids], phrases], schema=DOCUMENTS)
    return publish(night.index, name, table, census(rows), rejects + failures, rejects_at)


def carried_file(night: Night, bucket: int) -> str:
    return f"{night.work}/carried/{bucket:05}.parquet"
