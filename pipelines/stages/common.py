"""What every stage is made of: spreading tasks over the workers, and adding up their tallies."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import apache_beam as beam
from apache_beam.metrics import Metrics
from apache_beam.transforms.window import GlobalWindows
from tqdm import tqdm

from pipelines.runners import pool
from schemas.tally import Tally
from ske_core.errors import StorageError, describe

Task = Callable[[Any], Any]
_COUNTERS = {"scored": "documents", "reused": "reused", "rejected": "rejects", "spans": "spans"}


@contextmanager
def _plain_errors() -> Iterator[None]:
    """Beam rebuilds an exception around its first argument, which for an `OSError` is a number."""
    try:
        yield
    except OSError as error:
        raise StorageError(describe(error)) from error


class Call(beam.DoFn):
    """One task for each element, in the Beam worker's own thread."""

    def __init__(self, task: Task) -> None:
        self._task = task

    def process(self, item: Any) -> Iterator[Any]:
        with _plain_errors():
            yield self._task(item)


class _InPool(beam.DoFn):
    def __init__(self, task: Task, title: str, parallel: bool) -> None:
        self._task, self._title, self._parallel = task, title, parallel

    def start_bundle(self) -> None:
        self._items: list[Any] = []

    def process(self, item: Any) -> None:
        self._items.append(item)

    def finish_bundle(self) -> Iterator[Any]:
        records = sum(getattr(item, "records", 0) for item in self._items)
        unit = " documents" if records else " parts"
        with (
            _plain_errors(),
            tqdm(desc=self._title, total=records or len(self._items), unit=unit, disable=None, leave=False) as bar,
        ):
            for item, result in pool.run_each(self._task, self._items, self._parallel):
                bar.update(item.records if records else 1)
                yield GlobalWindows.windowed_value(result)


class Spread(beam.PTransform):
    """Runs a task on each element, on all workers: Beam's, or if `local` those of `pipelines.runners.pool`."""

    def __init__(self, title: str, task: Task, local: bool, parallel: bool = True) -> None:
        super().__init__(title)
        self._title, self._task, self._local, self._parallel = title, task, local, parallel

    def expand(self, items: Any) -> Any:
        if self._local:
            results = items | beam.ParDo(_InPool(self._task, self._title, self._parallel))
        else:
            results = items | beam.Reshuffle() | beam.ParDo(Call(self._task))
        return results | "Count" >> beam.Map(_count, self._title.lower())


def _count(result: Any, stage: str) -> Any:
    if isinstance(result, Tally):
        for name, counter in _COUNTERS.items():
            if result.counts[name]:
                Metrics.counter(f"ske.{stage}", counter).inc(result.counts[name])
    return result


class SumTallies(beam.CombineFn):
    def create_accumulator(self) -> Tally:
        return Tally()

    def add_input(self, total: Tally, tally: Tally) -> Tally:
        return total.add(tally)

    def merge_accumulators(self, totals: Iterable[Tally]) -> Tally:
        return Tally.sum(totals)

    def extract_output(self, total: Tally) -> Tally:
        return total
