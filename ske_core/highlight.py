"""Marks phrases in their text, for a page or a terminal. The text itself can never act as markup or as an escape."""

import html
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ske_core.documents import Keyphrase
from ske_core.text.printable import printable

_DEEPEST = 3


def segments(text: str, field: str, phrases: Sequence[Keyphrase]) -> Iterator[tuple[str, list[Keyphrase]]]:
    """The text in pieces, each with the phrases that cover it. Phrases overlap, so marks cannot simply nest."""
    changes: dict[int, list[tuple[int, int]]] = defaultdict(list, {len(text): []})
    for rank, phrase in enumerate(phrases):
        for place in phrase.occurrences:
            if place.field == field and place.end <= len(text):
                changes[place.start].append((rank, 1))
                changes[place.end].append((rank, -1))
    depth: dict[int, int] = {}
    start = 0
    for end in sorted(changes):
        if end > start:
            yield text[start:end], [phrases[rank] for rank in sorted(depth)]
        for rank, step in changes[end]:
            depth[rank] = depth.get(rank, 0) + step
            if not depth[rank]:
                del depth[rank]
        start = end


def as_html(text: str, field: str, phrases: Sequence[Keyphrase]) -> str:
    """A `<mark>` for each covered piece, deeper in colour where phrases overlap, with the phrases as its title."""
    parts = []
    for piece, covering in segments(text, field, phrases):
        piece = html.escape(printable(piece))
        if covering:
            title = html.escape(printable("; ".join(f"{phrase.text} ({phrase.score:.2f})" for phrase in covering)))
            depth = min(len(covering), _DEEPEST)
            style = f"color:inherit;background:rgba(245,166,10,{0.1 + 0.17 * depth:.2f})"
            piece = f'<mark style="{style}" title="{title}">{piece}</mark>'
        parts.append(piece)
    return "".join(parts)


def as_ansi(text: str, field: str, phrases: Sequence[Keyphrase]) -> str:
    """Covered pieces in bold yellow, underlined where phrases overlap."""
    return "".join(
        f"\x1b[1;33{';4' if len(covering) > 1 else ''}m{printable(piece)}\x1b[0m" if covering else printable(piece)
        for piece, covering in segments(text, field, phrases)
    )
