"""The nightly stage: input files to a new snapshot."""

from functools import partial
from typing import Any

import apache_beam as beam

from pipelines.index import changes, steps, tables
from pipelines.index.night import Night
from pipelines.stages.common import Call, Spread, SumTallies


class UpdateIndex(beam.PTransform):
    """From numbered groups of input files to the snapshot. Each step begins from the tally of all before it."""

    def __init__(self, night: Night, local: bool, parallel_scoring: bool) -> None:
        super().__init__()
        self._night, self._local, self._parallel_scoring = night, local, parallel_scoring

    def expand(self, groups: Any) -> Any:
        night, local = self._night, self._local
        total = groups | Spread("Read", partial(changes.scan, night), local) | beam.CombineGlobally(SumTallies())
        plan: list[tuple[str, Any, Any, bool]] = [
            ("Compare", steps.comparisons, changes.compare, True),
            ("Score", steps.changed_files, changes.score, self._parallel_scoring),
            ("Merge", steps.merges, tables.merge, True),
            ("Invert", steps.inversions, tables.invert, True),
        ]
        for title, tasks, work, parallel in plan:
            done = (
                total
                | f"Plan {title}" >> beam.ParDo(Call(partial(tasks, night)))
                | f"Tasks {title}" >> beam.FlatMap()
                | Spread(title, partial(work, night), local, parallel)
            )
            total = (
                (total, done) | f"Join {title}" >> beam.Flatten() | f"Sum {title}" >> beam.CombineGlobally(SumTallies())
            )
        return total | "Publish" >> beam.ParDo(Call(partial(steps.conclude, night)))
