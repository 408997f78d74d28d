"""Brings a model to the process that scores with it, once."""

import hashlib
import threading
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from filelock import FileLock

from pipelines.storage import absolute, is_remote
from pipelines.storage.folder import Folder
from schemas.versions import fingerprint
from ske_core.errors import ModelError
from ske_core.files import cache_folder, write_file
from ske_core.model.folder import FILES, SETTINGS, check_writable
from ske_core.rankers import Model
from ske_core.rankers.base import Ranker

_LOADING = threading.Lock()


@dataclass(frozen=True, slots=True)
class ModelRef:
    """What travels to the workers. `location` is a name, a folder or `gs://`."""

    location: str
    fingerprint: str
    device: str

    def load(self) -> Ranker:
        with _LOADING:  # A Beam worker runs several threads in one process.
            return _load(self)


def find_model(name: str) -> Model:
    """As `Model.find`, also in Cloud Storage."""
    return Model.find(_download(Folder(absolute(name))) if is_remote(name) else name)


def upload_model(source: Path, target: Folder) -> None:
    """The settings go first and come back last, so that a folder in between does not open."""
    target.delete(SETTINGS)
    for name in sorted(FILES, key=lambda name: name == SETTINGS):
        if (source / name).exists():
            target.write(name, (source / name).read_bytes())
        else:
            target.delete(name)


def check_model_target(target: Folder) -> None:
    check_writable(target.root, {name.split("/")[0] for name, _ in target.storage.walk(target.root)})


@lru_cache(maxsize=2)
def _load(reference: ModelRef) -> Ranker:
    model = find_model(reference.location)
    if model.fingerprint() != reference.fingerprint:
        raise ModelError(f"{reference.location}: is not the model that this run began with; run the command again")
    return model.load(reference.device)


def _download(source: Folder) -> Path:
    """Into a cache folder named after the content, so that a model replaced in the bucket is never mistaken."""
    contents = {name: source.storage.read(source.path(name)) for name in FILES if source.has(name)}
    if SETTINGS not in contents:
        raise ModelError(f"{source.root}: not a finished model folder (it has no {SETTINGS})")
    target = cache_folder() / f"model-{fingerprint([hashlib.sha256(part).hexdigest() for part in contents.values()])}"
    with FileLock(target.with_suffix(".lock")):
        for name, content in contents.items():
            if not (target / name).exists():
                write_file(target / name, content)
    return target
