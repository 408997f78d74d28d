"""Streams labelled documents for training, from input files or from a folder that `ske prepare` wrote."""

from collections.abc import Callable, Iterator, Sequence

from pipelines.inputs.fields import Fields
from pipelines.inputs.listing import list_inputs
from pipelines.inputs.readers import read_records
from pipelines.results import stored_documents
from pipelines.storage import absolute
from pipelines.storage.folder import MARKER, Folder
from pipelines.work.finish import read_prepared
from schemas.tally import Tally
from ske_core.candidates import check_size
from ske_core.documents import Document
from ske_core.errors import InputError


def labelled_documents(inputs: Sequence[str], fields: Fields, say: Callable[[str], None]) -> Iterator[Document]:
    """The inputs are found now and read later. Records that cannot be used are reported at the end."""
    folders = {name: folder for name in inputs if (folder := Folder(absolute(name))).has(MARKER)}
    manifests = [(folder, read_prepared(folder)) for folder in folders.values()]
    files = list_inputs([name for name in inputs if name not in folders]).files

    def documents() -> Iterator[Document]:
        for folder, manifest in manifests:
            yield from stored_documents(folder, manifest)
        tally = Tally()
        for raw in (raw for file in files for raw in read_records(file, fields)):
            try:
                document = fields.read(raw)[0]
                check_size(document)
            except InputError as error:
                tally.reject(raw.rejected(str(error)))
                continue
            yield document
        for reason in tally.reject_reasons():
            say(f"Left out {reason['records']:,} records like {reason['example']}")

    return documents()
