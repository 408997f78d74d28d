"""`manifest.json` and `prepared.json`: what a finished stage made, and from what."""

from dataclasses import dataclass, field
from typing import Any

MANIFEST, PREPARED, METRICS = "manifest.json", "prepared.json", "metrics.json"


@dataclass(frozen=True, slots=True)
class Manifest:
    """`stage` is `prepare` or `score`. `shards` lists the files of `spans` and of `keyphrases`."""

    stage: str
    counts: dict[str, int]
    not_english: int
    reject_reasons: list[dict[str, Any]]
    fingerprints: dict[str, str]
    settings: dict[str, Any]
    shards: dict[str, list[str]]
    kept_columns: dict[str, str] = field(default_factory=dict)

    @property
    def documents(self) -> int:
        return self.counts["scored"] + self.counts["reused"]
