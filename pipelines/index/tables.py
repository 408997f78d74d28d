"""Writes tonight's tables from yesterday's rows and the new scores."""

import pyarrow as pa
import pyarrow.compute as pc

from pipelines.index.buckets import read_dealt, write_dealt
from pipelines.index.changes import BucketTask, carried_file
from pipelines.index.night import Night
from schemas.index import DOCUMENTS, FREQUENCIES, POSTINGS, table_file
from schemas.tally import Tally
from schemas.versions import to_parquet

POSTINGS_A_GROUP = 8192
_COUNTED = pa.schema([FREQUENCIES.field("key"), FREQUENCIES.field("documents")])


def merge(night: Night, task: BucketTask) -> Tally:
    """Write one bucket of documents, and deal its phrases into buckets by key."""
    index, before = night.index, night.yesterday("documents", DOCUMENTS, task.bucket)
    carried = index.read_table(carried_file(night, task.bucket))[0]["id"]
    parts = [before.filter(pc.is_in(before["id"], carried)), *(index.read_table(name)[0] for name in task.files)]
    documents = pa.concat_tables(part.cast(DOCUMENTS) for part in parts).sort_by("id")
    index.write_table(table_file(night.data, "documents", task.bucket), documents)
    phrases = documents["keyphrases"].combine_chunks()
    entries, ids = phrases.flatten(), documents["id"].take(pc.list_parent_indices(phrases))
    postings = pa.table([entries.field("key"), ids, entries.field("score"), entries.field("text")], schema=POSTINGS)
    tally = Tally(shards=[f"{night.work}/postings/{task.bucket:05}.parquet"])
    write_dealt(index, tally.shards[0], postings, "key", night.buckets)
    tally.counts["documents"] = len(documents)
    return tally


def invert(night: Night, task: BucketTask) -> Tally:
    """Write one bucket of postings, sorted so that a search reads only its key's row groups, and of frequencies."""
    index = night.index
    parts = (part.cast(POSTINGS) for part in read_dealt(index, task.files, task.bucket))
    postings = pa.concat_tables([POSTINGS.empty_table(), *parts])
    postings = postings.sort_by([("key", "ascending"), ("score", "descending"), ("id", "ascending")])
    index.write(table_file(night.data, "postings", task.bucket), to_parquet(postings, row_group_size=POSTINGS_A_GROUP))
    spellings = postings.group_by(["key", "text"], use_threads=False).aggregate([([], "count_all")])
    spellings = spellings.sort_by([("count_all", "descending"), ("text", "descending")])
    counted = spellings.group_by("key", use_threads=False).aggregate([("text", "first"), ("count_all", "sum")])
    before = night.yesterday("phrases", _COUNTED, task.bucket)
    previous = before["documents"].take(pc.index_in(counted["key"], before["key"])).fill_null(0)
    phrases = pa.table([counted["key"], counted["text_first"], counted["count_all_sum"], previous], schema=FREQUENCIES)
    index.write_table(table_file(night.data, "phrases", task.bucket), phrases.sort_by("key"))
    return Tally()
