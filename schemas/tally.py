"""What became of the records of a shard. Tallies add up, and each shard keeps its own in its footer."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from schemas.records import Reject

_MAX_CAUSES = 50


@dataclass(slots=True)
class Tally:
    """`examples` has one reject for each of `causes`; `kinds` counts kept values by `field:kind`."""

    counts: Counter[str] = field(default_factory=Counter)
    metric_sums: Counter[str] = field(default_factory=Counter)
    kinds: Counter[str] = field(default_factory=Counter)
    causes: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)
    shards: list[str] = field(default_factory=list)

    @classmethod
    def sum(cls, tallies: Iterable["Tally"]) -> "Tally":
        total = cls()
        for tally in tallies:
            total.add(tally)
        return total

    @classmethod
    def from_notes(cls, notes: Mapping[str, Any]) -> "Tally":
        return cls.sum([cls(**{entry.name: notes[entry.name] for entry in fields(cls)})])

    def notes(self) -> dict[str, Any]:
        return {entry.name: getattr(self, entry.name) for entry in fields(self)}

    def add(self, other: "Tally") -> "Tally":
        for name in ("counts", "metric_sums", "kinds", "causes"):
            getattr(self, name).update(getattr(other, name))
        for cause, example in other.examples.items():
            self.examples[cause] = min(example, self.examples.get(cause, example))
        self.shards += other.shards
        return self

    def reject(self, reject: Reject) -> None:
        self.counts["rejected"] += 1
        cause = reject.cause if reject.cause in self.causes or len(self.causes) < _MAX_CAUSES else "other causes"
        self.causes[cause] += 1
        self.examples.setdefault(cause, str(reject))

    def as_reused(self) -> "Tally":
        """The tally of a shard that an earlier run finished."""
        self.counts["reused"] += self.counts.pop("scored", 0)
        return self

    def totals(self) -> dict[str, int]:
        return {name: self.counts[name] for name in ("read", "scored", "reused", "rejected")}

    def reject_reasons(self) -> list[dict[str, Any]]:
        """Commonest first."""
        ordered = sorted(self.causes.items(), key=lambda item: (-item[1], item[0]))[:_MAX_CAUSES]
        return [{"reason": cause, "records": count, "example": self.examples[cause]} for cause, count in ordered]
