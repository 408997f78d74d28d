"""Model folders: JSON and safetensors only, so that opening one cannot run code."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ske_core.errors import ModelError, StorageError
from ske_core.files import write_file

FORMAT_VERSION = 1
SETTINGS, WEIGHTS, TOKENIZER, CARD = FILES = "model.json", "weights.safetensors", "tokenizer.json", "README.md"
CHECKPOINT = "checkpoint.safetensors"
SHIPPED = Path(__file__).parents[1] / "weights"

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True, slots=True)
class ModelFolder:
    """`kind` names the ranker that reads `settings` and the arrays."""

    path: Path
    kind: str
    settings: dict[str, Any] = field(repr=False)

    @classmethod
    def open(cls, path: Path) -> "ModelFolder":
        try:
            settings = json.loads((path / SETTINGS).read_bytes())
            version, kind = settings.pop("format_version"), settings.pop("kind")
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise ModelError(f"{path}: not a finished model folder ({SETTINGS} cannot be read: {error})") from error
        if version != FORMAT_VERSION:
            raise ModelError(f"{path}: model format {version} is newer than this SKE reads; upgrade SKE")
        return cls(path, kind, settings)

    def arrays(self, group: str) -> Arrays:
        """The arrays whose names begin with `group.`, without that prefix."""
        prefix = f"{group}."
        with self._weights() as (file, names):
            return {name.removeprefix(prefix): file.get_tensor(name) for name in names if name.startswith(prefix)}

    def shapes(self) -> dict[str, list[int]]:
        with self._weights() as (file, names):
            return {name: file.get_slice(name).get_shape() for name in names}

    @contextmanager
    def _weights(self) -> Iterator[tuple[Any, list[str]]]:
        try:
            with safe_open(self.path / WEIGHTS, "numpy") as file:
                yield file, file.keys()
        except (OSError, SafetensorError) as error:
            raise ModelError(f"{self.path / WEIGHTS}: cannot be read ({error}); copy the model again") from error

    def text(self, name: str) -> str:
        return (self.path / name).read_text(encoding="utf-8")

    def fingerprint(self) -> str:
        """Changes when, and only when, a file that decides the scores does."""
        digest = hashlib.sha256()
        for name in (SETTINGS, WEIGHTS, TOKENIZER):
            if (self.path / name).exists():
                with (self.path / name).open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:16]


def check_writable(path: Path | str, names: set[str] | None = None) -> None:
    """Refuse a folder that holds anything but a model, finished or not. `names` lists one that is not on disk."""
    if names is None:
        names = {entry.name for entry in Path(path).iterdir()} if Path(path).exists() else set()
    names = {name for name in names if not name.startswith(".")}
    if names and not (names & {SETTINGS, WEIGHTS, CHECKPOINT} and names <= {*FILES, CHECKPOINT}):
        example = min(names - {*FILES, CHECKPOINT} or names)
        raise StorageError(f"{path}: holds files that are not a model's ({example}); name a new or empty folder")


def write_model(
    path: Path, kind: str, settings: dict[str, Any], groups: dict[str, Arrays], texts: dict[str, str]
) -> None:
    """The settings go first and come back last, so that a folder in between does not open."""
    check_writable(path)
    (path / SETTINGS).unlink(missing_ok=True)
    arrays = {f"{group}.{name}": array for group, members in groups.items() for name, array in members.items()}
    write_file(path / WEIGHTS, save({name: array.copy(order="C") for name, array in arrays.items()}))
    (path / TOKENIZER).unlink(missing_ok=True)
    for name, text in texts.items():
        write_file(path / name, text.encode())
    content = {"format_version": FORMAT_VERSION, "kind": kind, **settings}
    write_file(path / SETTINGS, (json.dumps(content, indent=2) + "\n").encode())
