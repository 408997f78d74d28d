"""Runs one night."""

import apache_beam as beam

from pipelines.index import snapshots
from pipelines.index.night import Night, Policy
from pipelines.inputs.fields import Fields
from pipelines.inputs.listing import Listing
from pipelines.runners.runner import Runner
from pipelines.runners.staging import scores_in_parallel, stage_model
from pipelines.stages.index import UpdateIndex
from pipelines.storage.folder import Folder
from pipelines.work.score import Scoring
from schemas.index import Snapshot, snapshot_file
from ske_core.errors import SkeError, StorageError
from ske_core.rankers import Model


def update_index(
    index: Folder, listing: Listing, fields: Fields, model: Model, scoring: Scoring, policy: Policy, runner: Runner
) -> Snapshot | None:
    """Gives the new snapshot, or None if the job was not waited for. No lock is taken: publishing decides a race."""
    if not runner.dry_run:
        index.claim("index")
    previous = snapshots.latest(index)
    staged = stage_model(model, scoring, index, runner)
    night = Night.plan(index, previous, listing, fields, model.pattern, staged, policy)
    if policy.append and previous and not night.same_model:
        raise StorageError(
            f"{index.root}: was built with another model or other options ({previous.model}), so every document "
            "needs scoring again; give the whole corpus, without --append"
        )
    files = beam.Create(list(enumerate(listing.groups())), reshuffle=False)
    update = UpdateIndex(night, runner.local, scores_in_parallel(model, scoring.model.device, runner))
    try:
        runner.run(lambda pipeline: pipeline | "Files" >> files | update, index.root)
    except SkeError as error:
        # The winner of a race removes the loser's work files, whose absence is then not the cause to report.
        if _published(night) is None:
            raise snapshots.overtaken(index, night.number) or error from None
        raise
    return _published(night)


def _published(night: Night) -> Snapshot | None:
    name = snapshot_file(night.number)
    snapshot = night.index.read_as(Snapshot, name) if night.index.has(name) else None
    return snapshot if snapshot and snapshot.data == night.data else None
