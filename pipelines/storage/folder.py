"""A folder of ours, on disk or in Cloud Storage, read and written in our formats."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from pipelines.storage import Storage, storage_for
from schemas.index import Snapshot
from schemas.manifest import Manifest
from schemas.versions import from_json, open_parquet, to_json, to_parquet
from ske_core.errors import StorageError
from ske_core.files import PARTIAL_PREFIX

MARKER = ".ske.json"
_Stored = TypeVar("_Stored", Manifest, Snapshot)


@dataclass(frozen=True, slots=True)
class Folder:
    """Names are relative to `root`."""

    root: str

    @property
    def storage(self) -> Storage:
        return storage_for(self.root)

    def path(self, name: str) -> str:
        return f"{self.root}/{name}"

    def has(self, name: str) -> bool:
        return self.storage.size(self.path(name)) is not None

    def names(self, subfolder: str) -> list[str]:
        return sorted(f"{subfolder}/{name}" for name, _ in self.storage.walk(self.path(subfolder)))

    def write(self, name: str, content: bytes) -> None:
        self.storage.write(self.path(name), content)

    def delete(self, name: str) -> None:
        self.storage.delete(self.path(name))

    def delete_where(self, subfolder: str, stale: Callable[[str], object]) -> None:
        for name in filter(stale, self.names(subfolder)):
            self.delete(name)

    def read_json(self, name: str) -> dict[str, Any]:
        return from_json(self.storage.read(self.path(name)), self.path(name))

    def read_as(self, kind: type[_Stored], name: str) -> _Stored:
        content = self.read_json(name)
        try:
            return kind(**{entry.name: content[entry.name] for entry in fields(kind)})
        except KeyError as error:
            raise StorageError(f"{self.path(name)}: is damaged (it lacks {error})") from None

    def write_json(self, name: str, content: Mapping[str, Any]) -> None:
        self.write(name, to_json(content))

    @contextmanager
    def parquet(self, name: str) -> Iterator[tuple[pq.ParquetFile, dict[str, Any]]]:
        """For reading the notes, or a few row groups."""
        with self.storage.open(self.path(name)) as file:
            yield open_parquet(file, self.path(name))

    def read_table(self, name: str, columns: list[str] | None = None) -> tuple[pa.Table, dict[str, Any]]:
        parquet, notes = open_parquet(pa.BufferReader(self.storage.read(self.path(name))), self.path(name))
        try:
            return parquet.read(columns, use_threads=False), notes
        except (OSError, pa.ArrowInvalid) as error:
            raise StorageError(f"{self.path(name)}: is damaged ({error}); delete it and run again") from error

    def write_table(self, name: str, table: pa.Table, notes: Mapping[str, Any] | None = None) -> None:
        self.write(name, to_parquet(table, notes))

    def claim(self, purpose: str) -> None:
        """Mark an empty folder as ours. Any other is refused, since we delete in ours."""
        if not self.has(MARKER):
            names = (name for name, _ in self.storage.walk(self.root) if not name.startswith(PARTIAL_PREFIX))
            if (foreign := next((name for name in names if name != ".DS_Store"), None)) and not self.has(MARKER):
                raise StorageError(
                    f"{self.root}: holds files that are not SKE's ({foreign}); name a new or empty folder"
                )
            self.storage.create(self.path(MARKER), to_json({"purpose": purpose}))
        if (found := self.read_json(MARKER)["purpose"]) != purpose:
            raise StorageError(f"{self.root}: holds SKE's {found}, not its {purpose}; name another folder")
