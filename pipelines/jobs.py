"""`prepare`, `score` and `extract`: the two stages, alone, fused in one job, or as two jobs."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from typing import Any

import apache_beam as beam

from pipelines.inputs.listing import Listing
from pipelines.runners.dataflow import Gpu
from pipelines.runners.runner import Runner
from pipelines.runners.staging import scores_in_parallel, stage_model
from pipelines.stages.common import Call
from pipelines.stages.prepare import PrepareShards
from pipelines.stages.score import ScoreShards
from pipelines.storage.folder import Folder
from pipelines.work.finish import FinishPrepare, FinishScore, read_prepared
from schemas.manifest import MANIFEST, METRICS, PREPARED
from ske_core.rankers import Model


@dataclass(frozen=True, slots=True)
class Preparation:
    listing: Listing
    finish: FinishPrepare

    def build(self, pipeline: Any, runner: Runner) -> Any:
        return (
            pipeline
            | "Files" >> beam.Create(self.listing.groups(), reshuffle=False)
            | PrepareShards(self.finish, runner.local)
        )


@dataclass(frozen=True, slots=True)
class Scorer:
    model: Model
    finish: FinishScore

    def staged(self, runner: Runner) -> "Scorer":
        scoring = stage_model(self.model, self.finish.scoring, self.finish.output, runner)
        return replace(self, finish=replace(self.finish, scoring=scoring))

    def build(self, prepared: Any, runner: Runner) -> Any:
        parallel = scores_in_parallel(self.model, self.finish.scoring.model.device, runner)
        return prepared | ScoreShards(self.finish, runner.local, parallel)


def run_stages(
    output: Folder, runner: Runner, first: Preparation | None, second: Scorer | None, gpu: Gpu | None
) -> None:
    """With `gpu`, scoring is a job of its own: GPU workers should not be paid for tagging."""

    def read(pipeline: Any) -> Any:
        return (
            pipeline
            | "Folder" >> beam.Create([output], reshuffle=False)
            | "Prepared" >> beam.ParDo(Call(read_prepared))
        )

    with nullcontext() if runner.dry_run else _exclusive(output):
        scorer = second and second.staged(runner)
        if not runner.dry_run:
            for name in (MANIFEST, METRICS, PREPARED) if first else (MANIFEST, METRICS):
                output.delete(name)
        if first and scorer and not gpu:
            runner.run(lambda pipeline: scorer.build(first.build(pipeline, runner), runner), output.root)
            return
        if first:
            runner.run(lambda pipeline: first.build(pipeline, runner), output.root, "-prepare" if gpu else "")
        if scorer:
            runner.run(lambda pipeline: scorer.build(read(pipeline), runner), output.root, "-score" if gpu else "", gpu)


@contextmanager
def _exclusive(output: Folder) -> Iterator[None]:
    output.claim("results")
    with output.storage.lock(output.path(".lock")):
        yield
