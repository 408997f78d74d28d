"""Expands files, folders and globs into the files to read."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from pipelines.storage import absolute, is_remote, storage_for
from pipelines.storage.folder import MARKER
from ske_core.errors import InputError

COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}
FORMATS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".csv": "csv", ".tsv": "csv", ".tab": "csv"}
FORMATS |= {".parquet": "parquet", ".pq": "parquet", ".txt": "text"}
_TEXTS_A_GROUP = 2000


@dataclass(frozen=True, slots=True)
class InputFile:
    """`name` is the path below the inputs' common folder, without a compression's suffix."""

    path: str
    name: str
    size: int

    @property
    def compression(self) -> str | None:
        return COMPRESSIONS.get(_suffix(self.path))

    @property
    def format(self) -> str:
        return FORMATS.get(_suffix(self.name), "jsonl")


@dataclass(frozen=True, slots=True)
class Listing:
    """`skipped` are the files in the named folders whose suffix is of no format that we read."""

    files: list[InputFile]
    skipped: list[str]

    def groups(self) -> list[list[InputFile]]:
        """What one worker reads in a row: a file of records, or a run of text files."""
        groups = []
        for texts, run in groupby(self.files, lambda file: file.format == "text"):
            files, step = list(run), _TEXTS_A_GROUP if texts else 1
            groups += [files[at : at + step] for at in range(0, len(files), step)]
        return groups


def list_inputs(inputs: Sequence[str]) -> Listing:
    """In the order given, each file once. Hidden files and SKE's own folders are passed over inside a folder."""
    sizes: dict[str, int] = {}
    skipped: list[str] = []
    parents = []
    for given in inputs:
        path = absolute(given)
        if (size := storage_for(path).size(path)) is not None:
            found, parent = {path: size}, posixpath.dirname(path)
        elif inside := dict(_below(path)):
            found, parent = (
                {file: size for file, size in inside.items() if _suffix(_uncompressed(file)) in FORMATS},
                path,
            )
            skipped += inside.keys() - found.keys()
            if not found:
                raise InputError(f"{given}: the folder has no file that ends in {', '.join(FORMATS)}")
        elif found := dict(storage_for(path).glob(path)):
            parent = posixpath.dirname(path.split("*")[0].split("?")[0].split("[")[0])
        else:
            raise InputError(f"{given}: {_why_missing(path)}")
        if odd := next((file for file in found if file != file.encode(errors="replace").decode()), None):
            raise InputError(f"{odd!a}: the file's name is not valid UTF-8; rename it")
        sizes |= sorted(found.items())
        parents.append(parent.rstrip("/") + "/")
    common = len(posixpath.commonprefix(parents).rpartition("/")[0]) + 1
    return Listing(
        [InputFile(path, _uncompressed(path)[common:], size) for path, size in sizes.items()], sorted(skipped)
    )


def _below(folder: str) -> Iterator[tuple[str, int]]:
    entries = list(storage_for(folder).walk(folder))
    ours = tuple(name.removesuffix(MARKER) for name, _ in entries if name.endswith(f"/{MARKER}"))
    for name, size in entries:
        if not name.startswith(ours) and not any(part.startswith((".", "__MACOSX")) for part in name.split("/")):
            yield f"{folder}/{name}", size


def _why_missing(path: str) -> str:
    if not is_remote(path) and Path(path).exists():
        return "the folder is empty" if Path(path).is_dir() else "is not a regular file; save it to one first"
    return "no file matches this pattern" if "*" in path or "?" in path else "no such file or folder"


def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def _uncompressed(path: str) -> str:
    return posixpath.splitext(path)[0] if _suffix(path) in COMPRESSIONS else path
