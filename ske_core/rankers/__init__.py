"""Rankers: a file for each method, all found by name here and imported only when used."""

import os
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from ske_core.errors import ModelError, UsageError
from ske_core.model.folder import SHIPPED, ModelFolder
from ske_core.rankers.base import Ranker

DEFAULT_MODEL = "ske-fast"
DEVICES = ("auto", "cpu", "cuda")

# A ranker without weights is made by `function()`, and one with a model folder by `function(folder)`.
_WITHOUT_WEIGHTS = {
    "buap-1": "buap:first_run",
    "buap-2": "buap:second_run",
    "buap-3": "buap:third_run",
    "textrank": "textrank:TextRank",
}
_BY_FOLDER_KIND = {
    "span": "span:load",
    "tfidf": "tfidf:load",
    "kea": "kea:load",
    "maui": "maui:load",
    "naive-bayes": "naive_bayes:load",
    "maxent": "maxent:load",
}
NAMES = ("ske-mini", "ske-fast", *_WITHOUT_WEIGHTS, *(kind for kind in _BY_FOLDER_KIND if kind != "span"))


@dataclass(frozen=True, slots=True)
class Model:
    """A ranker that is found but not loaded. `folder` is None for one without weights."""

    name: str
    folder: ModelFolder | None

    @classmethod
    def find(cls, name: str | os.PathLike[str]) -> "Model":
        """By one of `NAMES`, or by the path of a model folder."""
        if isinstance(name, str) and name.lower() in NAMES:
            name = name.lower()
            return cls(name, None if name in _WITHOUT_WEIGHTS else ModelFolder.open(SHIPPED / name))
        path = Path(name).expanduser()
        if not path.is_dir():
            raise ModelError(f"{name}: no such model or folder; the models are {', '.join(NAMES)}")
        folder = ModelFolder.open(path.resolve())
        if folder.kind not in _BY_FOLDER_KIND:
            raise ModelError(f"{name}: this SKE has no ranker of kind {folder.kind!r}; upgrade SKE")
        return cls(str(folder.path), folder)

    @property
    def kind(self) -> str:
        return self.folder.kind if self.folder else self.name

    @property
    def pattern(self) -> str:
        """The candidates that it was trained on."""
        return str(self.folder.settings.get("architecture", {}).get("pattern", "wide")) if self.folder else "wide"

    @property
    def cutoff(self) -> float | None:
        return self.folder.settings.get("cutoff") if self.folder else None

    def fingerprint(self) -> str:
        return self.folder.fingerprint() if self.folder else self.name

    def load(self, device: str = "auto") -> Ranker:
        if device not in DEVICES:
            raise UsageError(f"unknown device {device!r}; choose from {', '.join(DEVICES)}")
        if device == "cuda" and self.kind != "span":
            raise ModelError(f"{self.name} does not run on a GPU; use --device cpu")
        module, function = (_WITHOUT_WEIGHTS | _BY_FOLDER_KIND)[self.kind].split(":")
        arguments = (self.folder, device) if self.kind == "span" else (self.folder,) if self.folder else ()
        ranker: Ranker = getattr(import_module(f"{__name__}.{module}"), function)(*arguments)
        return ranker
