"""Markdown tables, as the docs hold them."""

from collections.abc import Iterable

from ske_core.rankers.base import Ranker
from ske_core.training.dev import DevSet


def print_header(*names: str) -> None:
    print_row(*names)
    print("|---" * len(names) + "|", flush=True)


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def fractions(values: Iterable[float]) -> str:
    """`.412 / .387`"""
    return " / ".join(f"{value:.3f}".removeprefix("0") for value in values)


def dev_cells(sets: Iterable[DevSet], ranker: Ranker) -> list[str]:
    """F1@5 / F1@10 on each set, and their mean."""
    scores = [(result.f1_at_5, result.f1_at_10) for result in (members.measure(ranker) for members in sets)]
    return [*map(fractions, scores), fractions(sum(column) / len(column) for column in zip(*scores, strict=True))]
