"""Local files: written so that nobody sees half of one, and cached."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from ske_core.errors import SkeError

PARTIAL_PREFIX = ".partial-"


@contextmanager
def replacing(path: Path, overwrite: bool = True) -> Iterator[Path]:
    """A temporary path, which takes `path`'s place when the block ends without an error.

    Without `overwrite`, a file that stands there by then raises `FileExistsError`.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{PARTIAL_PREFIX}{uuid.uuid4().hex}")
    try:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        (os.replace if overwrite else os.link)(partial, path)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_file(path: Path, content: bytes, overwrite: bool = True) -> None:
    with replacing(path, overwrite) as partial:
        partial.write_bytes(content)


def cache_folder() -> Path:
    """Where built graphs and fetched models are kept: `SKE_CACHE`, or the user's cache. It is safe to delete."""
    folder = Path(os.environ.get("SKE_CACHE") or user_cache_path("ske"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SkeError(f"{folder}: cannot be made ({error.strerror}); set SKE_CACHE to a writable folder") from error
    return folder
