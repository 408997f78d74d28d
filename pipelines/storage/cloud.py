"""`Storage` in Google Cloud Storage."""

import errno
import glob
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from fnmatch import fnmatchcase
from functools import cached_property
from typing import IO, Any

from google.api_core import exceptions
from google.auth.exceptions import GoogleAuthError
from google.cloud import storage
from google.cloud.storage.retry import DEFAULT_RETRY

from pipelines.storage.lease import leased
from ske_core.errors import StorageError

_STREAMING_CHUNK, _SEEKING_CHUNK = 16 * 2**20, 2**18


class CloudStorage:
    """Every call is retried on a transient error: repeating any of them does no harm."""

    @cached_property
    def _client(self) -> storage.Client:
        return storage.Client(project=None)  # Objects need no project, and a laptop may have none set.

    @contextmanager
    def open(self, path: str, streaming: bool = False) -> Iterator[IO[bytes]]:
        with _translated(path):
            blob = self._blob(path)
            blob.reload()  # Pins the generation, so that all ranges come from one version.
            with blob.open("rb", _STREAMING_CHUNK if streaming else _SEEKING_CHUNK, raw_download=True) as file:
                yield file

    def read(self, path: str) -> bytes:
        with _translated(path):
            return bytes(self._blob(path).download_as_bytes())

    def write(self, path: str, content: bytes) -> None:
        with _translated(path):
            self._blob(path).upload_from_string(content, "application/octet-stream", retry=DEFAULT_RETRY)

    def create(self, path: str, content: bytes) -> bool:
        with _translated(path):
            try:
                self._blob(path).upload_from_string(content, "application/octet-stream", if_generation_match=0)
            except exceptions.PreconditionFailed:
                # The retry of a write that succeeded, but whose answer was lost, also fails its precondition.
                return self.read(path) == content
        return True

    def size(self, path: str) -> int | None:
        with _translated(path), suppress(exceptions.NotFound):
            if (blob := self._blob(path)).name:
                blob.reload()
                return int(blob.size)
        return None

    def walk(self, folder: str) -> Iterator[tuple[str, int]]:
        return ((path.removeprefix(f"{folder}/"), size) for path, size in self._list(f"{folder}/"))

    def glob(self, pattern: str) -> Iterator[tuple[str, int]]:
        prefix = re.split(r"[*?\[]", pattern)[0]
        if glob.has_magic(pattern):
            yield from (entry for entry in self._list(prefix) if _matches(entry[0].split("/"), pattern.split("/")))

    def delete(self, path: str) -> None:
        with _translated(path), suppress(exceptions.NotFound):
            self._blob(path).delete(retry=DEFAULT_RETRY)

    def lock(self, path: str) -> AbstractContextManager[None]:
        return leased(path, lambda: self._blob(path), _translated)

    def _list(self, prefix: str) -> Iterator[tuple[str, int]]:
        bucket, _, start = prefix.removeprefix("gs://").partition("/")
        with _translated(prefix):
            for blob in self._client.list_blobs(bucket, prefix=start):
                if not blob.name.endswith("/"):  # The console makes such objects to show empty folders.
                    yield f"gs://{bucket}/{blob.name}", int(blob.size)

    def _blob(self, path: str) -> Any:
        bucket, _, name = path.removeprefix("gs://").partition("/")
        return self._client.bucket(bucket).blob(name)


def _matches(parts: list[str], pattern: list[str]) -> bool:
    """As a shell does: `*` stays within a folder, and `**` crosses any number."""
    if not parts or not pattern:
        return not parts and not pattern
    if pattern[0] == "**":
        return len(pattern) == 1 or any(_matches(parts[at:], pattern[1:]) for at in range(len(parts)))
    return fnmatchcase(parts[0], pattern[0]) and _matches(parts[1:], pattern[1:])


@contextmanager
def _translated(path: str) -> Iterator[None]:
    try:
        yield
    except exceptions.NotFound:
        raise FileNotFoundError(errno.ENOENT, "no such object or bucket", path) from None
    except (exceptions.Forbidden, exceptions.Unauthorized):
        raise PermissionError(
            errno.EACCES, "permission denied; check this account's roles on the bucket", path
        ) from None
    except GoogleAuthError as error:
        raise StorageError(f"{path}: no usable credentials; run `gcloud auth application-default login`") from error
    except exceptions.GoogleAPIError as error:
        raise OSError(errno.EIO, f"Cloud Storage failed ({error})", path) from None
