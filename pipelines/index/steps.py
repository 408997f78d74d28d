"""What happens between a night's parallel steps: the checks, the next step's tasks, and the publication."""

from collections import defaultdict

from pipelines.index import snapshots
from pipelines.index.changes import BucketTask
from pipelines.index.night import Night
from pipelines.work.shards import check_reject_rate, stem_of
from schemas.index import Snapshot
from schemas.tally import Tally
from ske_core.errors import InputError

_MOST = 0.5


def comparisons(night: Night, total: Tally) -> list[BucketTask]:
    return _for_each_bucket(night, _files(total, f"{night.work}/scan"))


def changed_files(night: Night, total: Tally) -> list[str]:
    """The checks come before scoring, which is what costs."""
    _check_rejects(night, total)
    if night.previous is None and not total.counts["read"]:
        raise InputError("the input has no records")
    removed, before = total.counts["removed"], night.previous.documents if night.previous else 0
    if removed > _MOST * before and not night.policy.allow_removal:
        raise InputError(
            f"this input would remove {removed:,} of the index's {before:,} documents. "
            "For a day's new files use --append; to remove them, --allow-removal."
        )
    return _files(total, f"{night.work}/changed")


def merges(night: Night, total: Tally) -> list[BucketTask]:
    _check_rejects(night, total)
    files = defaultdict(list)
    for name in _files(total, night.scored):
        files[int(stem_of(name).partition("-")[0])].append(name)
    return [BucketTask(bucket, files[bucket]) for bucket in range(night.buckets)]


def inversions(night: Night, total: Tally) -> list[BucketTask]:
    return _for_each_bucket(night, _files(total, f"{night.work}/postings"))


def conclude(night: Night, total: Tally) -> Snapshot:
    snapshot = Snapshot(
        number=night.number,
        created=night.created,
        data=night.data,
        buckets=night.buckets,
        documents=total.counts["documents"],
        model=night.scoring.name,
        fingerprint=night.scoring.fingerprint(),
        counts=total.totals() | {"removed": total.counts["removed"]},
        not_english=total.counts["not_english"],
        reject_reasons=total.reject_reasons(),
    )
    snapshots.publish(night.index, snapshot)
    snapshots.prune(night.index, night.number, night.policy.keep)
    return snapshot


def _check_rejects(night: Night, total: Tally) -> None:
    check_reject_rate(total, night.policy.max_reject_rate, night.index.path(f"{night.data}/rejects"))


def _files(total: Tally, subfolder: str) -> list[str]:
    return sorted(name for name in total.shards if name.startswith(f"{subfolder}/"))


def _for_each_bucket(night: Night, files: list[str]) -> list[BucketTask]:
    return [BucketTask(bucket, files) for bucket in range(night.buckets)]
