"""Finding, publishing and pruning snapshots."""

import re
from dataclasses import asdict

from pipelines.storage.folder import Folder
from schemas.index import Snapshot, snapshot_file
from schemas.versions import to_json
from ske_core.errors import StorageError

_SNAPSHOT = re.compile(r"snapshots/(\d+)\.json")
_NIGHT = re.compile(r"(?:data|work)/(\d+)")


def latest(index: Folder) -> Snapshot | None:
    numbers = _numbers(index)
    return index.read_as(Snapshot, snapshot_file(numbers[-1])) if numbers else None


def overtaken(index: Folder, number: int) -> StorageError | None:
    """The error for a run whose night another has published."""
    if max(_numbers(index), default=0) < number:
        return None
    return StorageError(f"{index.root}: another run published a snapshot first; run the command again")


def publish(index: Folder, snapshot: Snapshot) -> None:
    """The one write that makes a night visible. Of runs that began from the same snapshot, one succeeds."""
    # The look also stops a run so late that its number has been used and pruned.
    if error := overtaken(index, snapshot.number):
        if latest(index) == snapshot:  # The runner is repeating a step that succeeded.
            return
        raise error
    if not index.storage.create(index.path(snapshot_file(snapshot.number)), to_json(asdict(snapshot))):
        raise overtaken(index, snapshot.number) or StorageError(f"{index.root}: the snapshot could not be written")


def prune(index: Folder, newest: int, keep: int) -> None:
    """Remove old snapshots, and what dead or beaten runs left. A later night may be under way, and is left alone."""
    numbers = [number for number in _numbers(index) if number <= newest]
    for number in numbers[:-keep]:
        index.delete(snapshot_file(number))
    try:
        kept = tuple(f"{index.read_json(snapshot_file(number))['data']}/" for number in numbers[-keep:])
    except FileNotFoundError:
        return  # A later night is already pruning.

    def stale(name: str) -> bool:
        night = _NIGHT.match(name)
        return night is not None and int(night[1]) <= newest and not name.startswith(kept)

    for subfolder in ("data", "work"):
        index.delete_where(subfolder, stale)


def _numbers(index: Folder) -> list[int]:
    return sorted(int(match[1]) for name in index.names("snapshots") if (match := _SNAPSHOT.fullmatch(name)))
