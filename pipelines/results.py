"""Reads a finished run."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pipelines.storage import absolute
from pipelines.storage.folder import MARKER, Folder
from schemas.keyphrases import Result, results_of
from schemas.manifest import MANIFEST, METRICS, Manifest
from schemas.spans import DOCUMENT_COLUMNS, documents_of
from ske_core.documents import Document
from ske_core.errors import StorageError


@dataclass(frozen=True, slots=True)
class Run:
    folder: Folder
    manifest: Manifest

    @classmethod
    def open(cls, path: str) -> "Run":
        folder = Folder(absolute(path))
        if not folder.has(MANIFEST):
            ours = folder.has(MARKER) and folder.read_json(MARKER)["purpose"] == "results"
            cause = (
                "the run has not finished; run its command again" if ours else "not a folder that `ske extract` wrote"
            )
            raise StorageError(f"{path}: {cause}")
        run = cls(folder, folder.read_as(Manifest, MANIFEST))
        if run.manifest.stage != "score":
            raise StorageError(f"{path}: is prepared but not scored; run `ske score {path}`")
        return run

    def metrics(self) -> dict[str, Any]:
        return self.folder.read_json(METRICS) if self.folder.has(METRICS) else {}

    def results(self) -> Iterator[Result]:
        for name in self.manifest.shards["keyphrases"]:
            yield from results_of(self.folder.read_table(name)[0])

    def with_documents(self) -> Iterator[tuple[Result, Document]]:
        """Results stand in their documents' order, less any that scoring rejected."""
        documents = stored_documents(self.folder, self.manifest)
        for result in self.results():
            yield result, next(document for document in documents if document.id == result.id)


def stored_documents(folder: Folder, manifest: Manifest) -> Iterator[Document]:
    for name in manifest.shards["spans"]:
        yield from documents_of(folder.read_table(name, DOCUMENT_COLUMNS)[0])
