"""The first stage: input files to `spans/`."""

from typing import Any

import apache_beam as beam

from pipelines.stages.common import Call, Spread, SumTallies
from pipelines.work.finish import FinishPrepare
from pipelines.work.prepare import PrepareShard
from pipelines.work.split import Split


class PrepareShards(beam.PTransform):
    """From groups of input files to one element, the stage's manifest."""

    def __init__(self, finish: FinishPrepare, local: bool) -> None:
        super().__init__()
        self._finish, self._local = finish, local

    def expand(self, groups: Any) -> Any:
        settings = self._finish.output, self._finish.fields, self._finish.pattern
        return (
            groups
            | Spread("Read", Split(*settings), self._local)
            | "Units" >> beam.FlatMap()
            | Spread("Prepare", PrepareShard(*settings), self._local)
            | "Sum" >> beam.CombineGlobally(SumTallies())
            | "Finish" >> beam.ParDo(Call(self._finish))
        )
