"""A lock in Cloud Storage: an object that its holder rewrites while it lives."""

import json
import socket
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import UTC, datetime
from typing import Any

from filelock import FileLock, Timeout
from google.api_core import exceptions

from schemas.versions import fingerprint
from ske_core.errors import StorageError
from ske_core.files import cache_folder

RENEW_SECONDS, EXPIRY_SECONDS = 20, 120


@contextmanager
def leased(
    path: str, blob: Callable[[], Any], translated: Callable[[str], AbstractContextManager[None]]
) -> Iterator[None]:
    """A dead holder's lease is taken over at once on its own machine, and from any other when it has expired."""
    folder = path.rpartition("/")[0]
    busy = StorageError(f"{folder}: another run is using this folder; if it has died, wait {EXPIRY_SECONDS} seconds")
    local = FileLock(cache_folder() / f"{fingerprint(path)}.lock", blocking=False)
    holder = f"{socket.gethostname()}:{local.lock_file}"
    content = json.dumps({"holder": holder, "run": uuid.uuid4().hex})
    lease, stop = blob(), threading.Event()

    def renew() -> None:
        while not stop.wait(RENEW_SECONDS):
            with suppress(exceptions.GoogleAPIError, OSError):
                lease.upload_from_string(content, if_generation_match=lease.generation)

    try:
        local.acquire()
    except Timeout:
        raise busy from None
    renewal = threading.Thread(target=renew, daemon=True)
    try:
        with translated(path):
            try:
                lease.upload_from_string(content, if_generation_match=_free_generation(blob(), holder, busy))
            except exceptions.PreconditionFailed:
                raise busy from None
        renewal.start()
        try:
            yield
        finally:
            stop.set()
            renewal.join()
            with suppress(exceptions.GoogleAPIError, OSError):
                lease.delete(if_generation_match=lease.generation)
    finally:
        local.release()


def _free_generation(lease: Any, holder: str, busy: StorageError) -> int:
    try:
        lease.reload()
        generation, age = int(lease.generation), (datetime.now(UTC) - lease.updated).total_seconds()
        if age < EXPIRY_SECONDS and json.loads(lease.download_as_bytes())["holder"] != holder:
            raise busy
    except exceptions.NotFound:
        return 0
    return generation
