"""The second stage: `spans/` to `keyphrases/` and the metrics."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import apache_beam as beam
import numpy as np

from pipelines.stages.common import Call, Spread, SumTallies
from pipelines.storage.folder import Folder
from pipelines.work.finish import FinishScore, read_prepared
from pipelines.work.frequencies import CountPhrases, write_frequencies
from pipelines.work.score import ScoreShard, ScoreTask
from schemas.manifest import Manifest
from ske_core.documents import Ints
from ske_core.rankers.tfidf import BUCKETS


class ScoreShards(beam.PTransform):
    """From the first stage's manifest to the run's. Without `parallel`, one local process scores, as a GPU needs."""

    def __init__(self, finish: FinishScore, local: bool, parallel: bool) -> None:
        super().__init__()
        self._finish, self._local, self._parallel = finish, local, parallel

    def expand(self, prepared: Any) -> Any:
        output, scoring = self._finish.output, self._finish.scoring
        by_corpus = scoring.name == "tfidf"
        if by_corpus:
            prepared = (
                prepared
                | "Spans" >> beam.FlatMap(_spans_files)
                | Spread("Count", CountPhrases(output), self._local)
                | "Frequencies" >> beam.CombineGlobally(_SumFrequencies())
                | "Store" >> beam.ParDo(Call(partial(_store, output)))
            )
        return (
            prepared
            | "Tasks" >> beam.FlatMap(_tasks, by_corpus)
            | Spread("Score", ScoreShard(output, scoring), self._local, self._parallel)
            | "Sum" >> beam.CombineGlobally(SumTallies())
            | "Finish" >> beam.ParDo(Call(self._finish))
        )


class _SumFrequencies(beam.CombineFn):
    def create_accumulator(self) -> Any:
        return np.zeros(BUCKETS, np.uint32)

    def add_input(self, total: Any, counted: Any) -> Any:
        total[counted[0]] += counted[1]
        return total

    def merge_accumulators(self, totals: Iterable[Any]) -> Any:
        return sum(totals)

    def extract_output(self, total: Any) -> Any:
        return total


def _spans_files(prepared: Manifest) -> list[str]:
    return prepared.shards["spans"]


def _frequencies_file(prepared: Manifest) -> str:
    return f"work/part-frequencies-{prepared.fingerprints['input']}.parquet"


def _store(output: Folder, frequencies: Ints) -> Manifest:
    prepared = read_prepared(output)
    write_frequencies(output, _frequencies_file(prepared), frequencies, prepared.documents)
    return prepared


def _tasks(prepared: Manifest, by_corpus: bool) -> list[ScoreTask]:
    files, frequencies = _spans_files(prepared), _frequencies_file(prepared) if by_corpus else None
    # The records are shared out evenly, which is near enough for a progress bar.
    shares = np.diff(np.linspace(0, prepared.counts["read"], len(files) + 1).round()).astype(int).tolist()
    return [
        ScoreTask(name, share, prepared.kept_columns, frequencies) for name, share in zip(files, shares, strict=True)
    ]
