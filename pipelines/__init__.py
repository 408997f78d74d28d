"""SKE's Beam pipelines and its command. `ExtractKeyphrases` is the one public name; the modules are internal."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pipelines.transform import ExtractKeyphrases

__all__ = ["ExtractKeyphrases"]


def __getattr__(name: str) -> Any:
    # On first use: neither `ske --help` nor a local worker needs Beam.
    if name in __all__:
        from pipelines import transform

        return getattr(transform, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
