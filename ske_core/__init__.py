"""Keyphrase extraction with exact offsets. The names below are the public ones; the modules are internal."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ske_core.errors import SkeError

if TYPE_CHECKING:
    from ske_core.documents import Keyphrase, Occurrence
    from ske_core.extractor import Extractor, Keyphrases

__all__ = ["Extractor", "Keyphrase", "Keyphrases", "Occurrence", "SkeError"]


def __getattr__(name: str) -> Any:
    # On first use, so that `ske --help` does not wait for NumPy.
    if name in __all__:
        return getattr(import_module("ske_core.extractor"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
