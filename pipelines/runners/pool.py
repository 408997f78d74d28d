"""The worker processes of a local run.

Beam's own local workers listen on every interface, take fixed shares of the work, and hang the run when one dies.
So a local pipeline runs in one process, and hands its units to these.
"""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any

from ske_core.errors import SkeError

_executor: ProcessPoolExecutor | None = None


def usable_cores() -> int:
    """Within a container's quota and the process's affinity."""
    from joblib import cpu_count

    return int(cpu_count())


@contextmanager
def workers(count: int) -> Iterator[None]:
    """Processes start when first needed and last through all stages, with their caches and their model."""
    global _executor
    if count > 1:
        # After a kill, multiprocessing's helper removes the pool's semaphores, and would warn that it had to.
        os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
        _executor = ProcessPoolExecutor(
            count, multiprocessing.get_context("spawn"), _follow_parent, (gc.get_threshold(),)
        )
    try:
        yield
    finally:
        if _executor is not None:
            _executor.shutdown(cancel_futures=True)
        _executor = None


def run_each(task: Callable[[Any], Any], items: Sequence[Any], parallel: bool = True) -> Iterator[tuple[Any, Any]]:
    """Each item with its result, as they finish."""
    if _executor is None or not parallel or len(items) < 2:
        yield from ((item, task(item)) for item in items)
        return
    try:
        futures = {_executor.submit(task, item): item for item in items}
        for future in as_completed(futures):
            yield futures.pop(future), future.result()
    except BrokenProcessPool:
        raise SkeError("a worker died, perhaps for lack of memory; run the same command to go on") from None


def _follow_parent(collector: tuple[int, int, int]) -> None:
    """Ctrl-C is the parent's to handle, and a worker never outlives it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(*collector)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
