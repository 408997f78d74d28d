"""`Storage` on a local or mounted disk."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout

from ske_core.errors import StorageError
from ske_core.files import write_file


class LocalStorage:
    def open(self, path: str, streaming: bool = False) -> IO[bytes]:
        return Path(path).open("rb")

    def read(self, path: str) -> bytes:
        return Path(path).read_bytes()

    def write(self, path: str, content: bytes) -> None:
        write_file(Path(path), content)

    def create(self, path: str, content: bytes) -> bool:
        try:
            write_file(Path(path), content, overwrite=False)
        except FileExistsError:
            return False
        return True

    def size(self, path: str) -> int | None:
        file = Path(path)
        return file.stat().st_size if file.is_file() else None

    def walk(self, folder: str) -> Iterator[tuple[str, int]]:
        for parent, _, names in os.walk(folder, onerror=_unless_missing, followlinks=True):
            for name in names:
                with suppress(FileNotFoundError):  # Another process may be renaming or pruning.
                    yield Path(parent, name).relative_to(folder).as_posix(), Path(parent, name).stat().st_size

    def glob(self, pattern: str) -> Iterator[tuple[str, int]]:
        for path in glob.iglob(pattern, recursive=True):  # noqa: PTH207 (the pattern is absolute)
            if (size := self.size(path)) is not None:
                yield path, size

    def delete(self, path: str) -> None:
        """Also removes the folders that it leaves empty, as an object store would."""
        Path(path).unlink(missing_ok=True)
        with suppress(OSError):
            os.removedirs(Path(path).parent)

    @contextmanager
    def lock(self, path: str) -> Iterator[None]:
        """The system frees it when its holder dies."""
        lock = FileLock(path, blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise StorageError(f"{Path(path).parent}: another run is using this folder; wait for it") from None
        try:
            yield
        finally:
            lock.release()


def _unless_missing(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError | NotADirectoryError):
        raise error
