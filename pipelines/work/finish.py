"""The last step of each stage: check the rejects, remove stale shards, and write the manifest, last of all."""

from dataclasses import asdict, dataclass, replace

from pipelines.inputs.fields import Fields
from pipelines.storage.folder import Folder
from pipelines.work.score import Scoring
from pipelines.work.shards import check_reject_rate, remove_other_shards
from schemas.keyphrases import common_kind
from schemas.manifest import MANIFEST, METRICS, PREPARED, Manifest
from schemas.tally import Tally
from schemas.versions import fingerprint
from ske_core.errors import InputError, StorageError
from ske_core.evaluation.protocols import SKE


def read_prepared(output: Folder) -> Manifest:
    if not output.has(PREPARED):
        raise StorageError(f"{output.root}: holds no finished `ske prepare`; run that first, or `ske extract`")
    return output.read_as(Manifest, PREPARED)


@dataclass(frozen=True, slots=True)
class FinishPrepare:
    """`last` is for a run that ends here: it also writes the manifest."""

    output: Folder
    fields: Fields
    pattern: str
    max_reject_rate: float | None
    last: bool
    inputs: str

    def __call__(self, total: Tally) -> Manifest:
        output, shards = self.output, sorted(total.shards)
        if not shards:
            raise InputError(f"{self.inputs}: no records")
        remove_other_shards(output, "work", [])
        check_reject_rate(total, self.max_reject_rate, output.path("rejects"))
        kinds = [kind.rpartition(":") for kind in total.kinds]
        manifest = Manifest(
            stage="prepare",
            counts=total.totals(),
            not_english=total.counts["not_english"],
            reject_reasons=total.reject_reasons(),
            fingerprints={"input": fingerprint(shards)},
            settings={
                "fields": asdict(self.fields),
                "candidates": self.pattern,
                "max_reject_rate": self.max_reject_rate,
            },
            shards={"spans": shards},
            kept_columns={
                name: common_kind(kind for field, _, kind in kinds if field == name) for name in self.fields.keep
            },
        )
        remove_other_shards(output, "spans", shards)
        output.write_json(PREPARED, asdict(manifest))
        if self.last:
            _conclude(output, manifest)
        return manifest


@dataclass(frozen=True, slots=True)
class FinishScore:
    output: Folder
    scoring: Scoring
    max_reject_rate: float | None

    def __call__(self, total: Tally) -> Manifest:
        output, prepared, selection = self.output, read_prepared(self.output), self.scoring.selection
        rate = prepared.settings["max_reject_rate"] if self.max_reject_rate is None else self.max_reject_rate
        check_reject_rate(total, rate, output.path("rejects"))
        if metrics := SKE.report(total.metric_sums):
            output.write_json(METRICS, metrics | {"top_k": selection.top_k})
        manifest = replace(
            prepared,
            stage="score",
            counts=total.totals(),
            reject_reasons=total.reject_reasons(),
            fingerprints=prepared.fingerprints | {"model": self.scoring.identity, "selection": fingerprint(selection)},
            settings=prepared.settings | {"model": self.scoring.name, "top_k": selection.top_k},
            shards=prepared.shards | {"keyphrases": sorted(total.shards)},
        )
        _conclude(output, manifest)
        return manifest


def _conclude(output: Folder, manifest: Manifest) -> None:
    listed = [name for names in manifest.shards.values() for name in names]
    remove_other_shards(output, "keyphrases", manifest.shards.get("keyphrases", []))
    remove_other_shards(output, "rejects", listed)
    remove_other_shards(output, "work", [])
    output.write_json(MANIFEST, asdict(manifest))
