"""The closing lines of a run: what became of every record."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pipelines.cli.console import say

if TYPE_CHECKING:
    from schemas.index import Snapshot
    from schemas.manifest import Manifest

_REASONS_SHOWN = 3


def say_counts(run: Manifest | Snapshot, verb: str, seconds: float, rejects_at: str) -> None:
    counts = run.counts
    others = ", ".join(f"{count:,} {name}" for name, count in counts.items() if name not in ("read", "scored"))
    rate = f"{seconds:.1f} s, {counts['read'] / seconds:,.0f} a second"
    say(f"Read {counts['read']:,} records in {rate}: {counts['scored']:,} {verb}, {others}.")
    for reason in run.reject_reasons[:_REASONS_SHOWN]:
        say(f"  {reason['records']:,} rejected like {reason['example']}")
    if counts["rejected"]:
        say(f"  All are listed in {rejects_at}.")
    if run.not_english:
        say(f"Documents that are not English: {run.not_english:,}. Expect poor phrases for them.")
