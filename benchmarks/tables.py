"""Markdown tables, as the docs hold them."""

from collections.abc import Iterable


def print_header(*names: str) -> None:
    print_row(*names)
    print("|---" * len(names) + "|", flush=True)


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def fractions(values: Iterable[float]) -> str:
    """`.412 / .387`"""
    return " / ".join(f"{value:.3f}".removeprefix("0") for value in values)
