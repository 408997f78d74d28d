"""Shards: named after all that decides their content, so that a finished one is known by its name."""

import re
from collections.abc import Iterable, Sequence
from posixpath import basename, splitext

import pyarrow as pa

from pipelines.storage.folder import Folder
from schemas.records import Reject, rejects_jsonl
from schemas.tally import Tally
from ske_core.errors import InputError, StorageError
from ske_core.files import PARTIAL_PREFIX

_OURS = re.compile(rf"part-.*-[0-9a-f]{{16}}\.(parquet|jsonl)|{re.escape(PARTIAL_PREFIX)}.*")
_DEFAULT_RATE, _ALWAYS_ALLOWED = 0.1, 10


def stem_of(name: str) -> str:
    return splitext(basename(name))[0]


def finished(folder: Folder, name: str) -> Tally | None:
    """The shard's tally, if it is there and whole."""
    try:
        with folder.parquet(name) as (_, notes):
            return Tally.from_notes(notes).as_reused()
    except (FileNotFoundError, StorageError):
        return None


def publish(
    folder: Folder, name: str, table: pa.Table, tally: Tally, rejects: Sequence[Reject], to: str = "rejects"
) -> Tally:
    """The rejects go first: once the shard is there, the unit is finished."""
    record_rejects(folder, f"{to}/{stem_of(name)}.jsonl", tally, rejects)
    tally.counts["scored"] = len(table)
    tally.shards = [name]
    folder.write_table(name, table, tally.notes())
    return tally


def record_rejects(folder: Folder, name: str, tally: Tally, rejects: Sequence[Reject]) -> None:
    if rejects:
        folder.write(name, rejects_jsonl(sorted(rejects, key=lambda reject: (reject.file, reject.line))))
    for reject in rejects:
        tally.reject(reject)


def remove_other_shards(folder: Folder, subfolder: str, kept: Iterable[str]) -> None:
    """Files that we did not write are left alone."""
    stems = set(map(stem_of, kept))
    folder.delete_where(subfolder, lambda name: _OURS.fullmatch(basename(name)) and stem_of(name) not in stems)


def check_reject_rate(tally: Tally, max_rate: float | None, rejects_at: str) -> None:
    """By default a tenth may be rejected; of a small input, ten records, if they are no more than half."""
    read, rejected = tally.counts["read"], tally.counts["rejected"]
    allowed = max(_DEFAULT_RATE * read, min(_ALWAYS_ALLOWED, read / 2)) if max_rate is None else max_rate * read
    if rejected > allowed + 1e-9:
        worst = tally.reject_reasons()[0]
        raise InputError(
            f"{rejected:,} of {read:,} records were rejected, {worst['records']:,} of them like {worst['example']}. "
            f"See {rejects_at}, or raise --max-reject-rate."
        )
