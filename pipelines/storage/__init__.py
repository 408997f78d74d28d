"""Files on disk and objects in Cloud Storage, behind one interface. Beam's `FileSystems` has no conditional write."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import cache
from typing import IO, Protocol

from ske_core.errors import UsageError


class Storage(Protocol):
    """Paths are absolute or `gs://`. A missing file raises `FileNotFoundError`; other failures, an `OSError`."""

    def open(self, path: str, streaming: bool = False) -> AbstractContextManager[IO[bytes]]:
        """For reading, seekable. `streaming` promises that it will be read from start to end."""
        ...

    def read(self, path: str) -> bytes: ...

    def write(self, path: str, content: bytes) -> None:
        """Readers see the old content or the new, never a part."""
        ...

    def create(self, path: str, content: bytes) -> bool:
        """As `write`, unless the file exists. Of writers that race, one gets True."""
        ...

    def size(self, path: str) -> int | None:
        """None if there is no such file."""
        ...

    def walk(self, folder: str) -> Iterator[tuple[str, int]]:
        """Every file below a folder, as its relative path and its size; nothing for a missing folder."""
        ...

    def glob(self, pattern: str) -> Iterator[tuple[str, int]]:
        """The files that match, as their full path and their size."""
        ...

    def delete(self, path: str) -> None:
        """A missing file is no error."""
        ...

    def lock(self, path: str) -> AbstractContextManager[None]:
        """Raises `StorageError` while a living process holds it."""
        ...


def is_remote(path: str) -> bool:
    return path.startswith("gs://")


def absolute(path: str) -> str:
    """A path as a user typed it, in the form that every worker can use."""
    if is_remote(path):
        return path.rstrip("/")
    if "://" in path:
        raise UsageError(f"{path}: only local paths and gs:// can be used")
    return os.path.abspath(os.path.expanduser(path))  # noqa: PTH100, PTH111 (links stay as the user named them)


def storage_for(path: str) -> Storage:
    return _storage(is_remote(path))


@cache
def _storage(remote: bool) -> Storage:
    if remote:
        from pipelines.storage.cloud import CloudStorage

        return CloudStorage()
    from pipelines.storage.local import LocalStorage

    return LocalStorage()
