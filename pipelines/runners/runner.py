"""Checks Beam's options, and runs a pipeline with them."""

import argparse
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import apache_beam as beam
import grpc
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.portability.fn_api_runner import FnApiRunner

from pipelines.runners import dataflow, pool
from pipelines.runners.dataflow import Gpu
from ske_core.errors import SkeError, UsageError

Build = Callable[[Any], object]
_LOCAL = ("", "direct", "fnapi", "bundlebaseddirect", "switchingdirect")
_REMOTE = ("dataflow", "portable", "flink", "spark", "prism")


@dataclass(frozen=True, slots=True)
class Runner:
    """`flags` are Beam's; `kind` is its runner's name, lower-cased and without `Runner`."""

    flags: tuple[str, ...]
    kind: str
    workers: int
    wait: bool
    dry_run: bool
    say: Callable[[str], None]

    @classmethod
    def of(cls, flags: Sequence[str], workers: int | None, wait: bool, say: Callable[[str], None]) -> "Runner":
        options = _parse(flags)
        kind = (options["runner"] or "").lower().rpartition(".")[2].removesuffix("runner")
        if kind not in _LOCAL + _REMOTE:
            raise UsageError(f"unknown runner {options['runner']}; use DirectRunner, DataflowRunner or PortableRunner")
        if any(flag.startswith(("--direct_num_workers", "--direct_running_mode")) for flag in flags):
            raise UsageError("SKE runs its own local workers; give their number with --workers")
        if kind != "dataflow" and (not wait or options["dry_run"]):
            raise UsageError("--no-wait and --dry_run are for --runner DataflowRunner")
        if kind not in _LOCAL and workers:
            raise UsageError("--workers is for local runs; on Dataflow, use --num_workers and --max_num_workers")
        cores = pool.usable_cores()
        wait = wait and not options["template_location"]  # A template's launcher must not wait for its job.
        return cls(tuple(flags), kind, min(workers or cores, cores), wait, bool(options["dry_run"]), say)

    @property
    def local(self) -> bool:
        return self.kind in _LOCAL

    def check(self, paths: Sequence[str], gpu: Gpu | None = None) -> None:
        """Refuse what would only fail later, on the workers."""
        if self.kind == "dataflow":
            dataflow.check(_parse(self.flags), paths, gpu)
        elif gpu:
            raise UsageError("--gpu is for --runner DataflowRunner; on this machine, use --device cuda")

    def run(self, build: Build, target: str, suffix: str = "", gpu: Gpu | None = None) -> None:
        """`target` is the folder that the job writes to."""
        if self.local:
            self._run_here(build)
        elif self.kind == "dataflow":
            options = PipelineOptions(list(self.flags), **dataflow.overrides(_parse(self.flags), target, suffix, gpu))
            dataflow.run(build, options, self.wait and not self.dry_run, self.say)
        else:
            pipeline = beam.Pipeline(options=PipelineOptions(list(self.flags)))
            build(pipeline)
            try:
                pipeline.run().wait_until_finish()
            except (RuntimeError, grpc.RpcError, grpc.FutureTimeoutError) as error:
                cause = str(error).strip().rpartition("\n")[2] or "the job service does not answer"
                raise SkeError(f"the job failed: {cause}") from error

    def _run_here(self, build: Build) -> None:
        # Beam would log a failure's traceback, which the caller turns into one line.
        logging.getLogger("apache_beam").setLevel(logging.CRITICAL)
        # Not DirectRunner, which first tries to download the Prism runner.
        pipeline = beam.Pipeline(FnApiRunner(), PipelineOptions(list(self.flags)))
        build(pipeline)
        try:
            with pool.workers(self.workers):
                pipeline.run()
        except SkeError as error:
            raise type(error)(str(error).partition(" [while running ")[0]) from None


def _parse(flags: Sequence[str]) -> dict[str, Any]:
    """Beam itself passes over flags that it does not know."""
    parsers: list[argparse.ArgumentParser] = []
    PipelineOptions([]).get_all_options(add_extra_args_fn=parsers.append)
    parsers[0].allow_abbrev = False
    if unknown := parsers[0].parse_known_args(flags)[1]:
        raise UsageError(f"unrecognized arguments: {' '.join(unknown)}; see --help")
    options: dict[str, Any] = PipelineOptions(list(flags)).get_all_options()
    return options
