"""One night's plan: what all its tasks share."""

import math
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime

import pyarrow as pa

from pipelines.inputs.fields import Fields
from pipelines.inputs.listing import Listing
from pipelines.storage.folder import Folder
from pipelines.work.score import Scoring
from schemas.index import Snapshot
from ske_core.text.hashes import buckets_of

_BYTES_A_BUCKET, _DOCUMENTS_A_BUCKET = 2**26, 50_000
_COMPRESSION = 4
_MIN_BUCKETS = 4


@dataclass(frozen=True, slots=True)
class Policy:
    append: bool = False
    keep: int = 3
    allow_removal: bool = False
    max_reject_rate: float | None = None


@dataclass(frozen=True, slots=True)
class Night:
    """`token` sets this run's files apart from those of another run for the same night."""

    index: Folder
    previous: Snapshot | None
    buckets: int
    fields: Fields
    pattern: str
    scoring: Scoring
    policy: Policy
    token: str
    created: str

    @classmethod
    def plan(
        cls,
        index: Folder,
        previous: Snapshot | None,
        listing: Listing,
        fields: Fields,
        pattern: str,
        scoring: Scoring,
        policy: Policy,
    ) -> "Night":
        size = sum(
            file.size * (_COMPRESSION if file.compression or file.format == "parquet" else 1) for file in listing.files
        )
        wanted = max(size / _BYTES_A_BUCKET, _MIN_BUCKETS)
        if previous:
            wanted = max(wanted, previous.buckets, previous.documents / _DOCUMENTS_A_BUCKET)
        created = datetime.now(UTC).isoformat(timespec="seconds")
        buckets = 2 ** math.ceil(math.log2(wanted))
        return cls(index, previous, buckets, fields, pattern, scoring, policy, uuid.uuid4().hex[:12], created)

    @property
    def number(self) -> int:
        return self.previous.number + 1 if self.previous else 1

    @property
    def data(self) -> str:
        return f"data/{self.number:08}-{self.token}"

    @property
    def work(self) -> str:
        return f"work/{self.number:08}-{self.token}"

    @property
    def scored(self) -> str:
        """Shared by all runs for this night, so that one that follows a killed run reuses its scores."""
        return f"work/{self.number:08}-scored"

    @property
    def same_model(self) -> bool:
        return self.previous is None or self.previous.fingerprint == self.scoring.fingerprint()

    def yesterday(self, table: str, schema: pa.Schema, bucket: int) -> pa.Table:
        """The previous snapshot's rows of one of tonight's buckets. The schema's first column decides the bucket."""
        if self.previous is None:
            return schema.empty_table()
        rows = self.index.read_table(self.previous.file(table, bucket), schema.names)[0].cast(schema)
        if self.previous.buckets == self.buckets:
            return rows
        return rows.filter(buckets_of(rows.column(0).to_pylist(), self.buckets) == bucket)
