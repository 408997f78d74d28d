"""Beam's portable runner, with workers that have only the wheel, in another folder."""

import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import zipfile

import pytest
from apache_beam.runners.portability.local_job_service import LocalJobServicer
from apache_beam.runners.portability.portable_runner import PipelineResult

from tests.support.corpus import ROOT, SAMPLE, counts, rows
from tests.support.processes import running, wait_for


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for name in ("ske_core", "schemas", "pipelines"):
        shutil.copytree(ROOT / name, source / name)
    for name in ("pyproject.toml", "setup.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=source, check=True, capture_output=True
    )
    return next(source.glob("dist/*.whl"))


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def portable(wheel, tmp_path_factory):
    home = tmp_path_factory.mktemp("worker")
    zipfile.ZipFile(wheel).extractall(home / "site")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # -S leaves out the editable install, so that the workers cannot see this clone.
    paths = os.pathsep.join([str(home / "site"), sysconfig.get_path("purelib")])
    module = "apache_beam.runners.worker.worker_pool_main"
    serve = f"import {module} as m; m.BeamFnExternalWorkerPoolServicer.start(port={port})[1].wait_for_termination()"
    command = [sys.executable, "-S", "-c", serve]
    service = LocalJobServicer(str(home / "staging"))
    with running(*command, cwd=home, env=os.environ | {"PYTHONPATH": paths}, stdout=None, stderr=None) as pool:
        wait_for(lambda: is_listening(port), pool)
        flags = [
            "--runner=PortableRunner",
            f"--job_endpoint=localhost:{service.start_grpc_server(0)}",
            "--sdk_location=container",
        ]
        yield [*flags, "--environment_type=EXTERNAL", f"--environment_config=localhost:{port}"]
    service.stop()


def test_the_wheel_is_small_and_whole(wheel):
    assert wheel.stat().st_size < 50e6
    shipped = {path.relative_to(ROOT).as_posix() for path in ROOT.glob("ske_core/weights/**/*.*")}
    assert shipped | {"pipelines/report/page.html"} <= set(zipfile.ZipFile(wheel).namelist())
    assert sum(path.stat().st_size for path in ROOT.glob("ske_core/weights/ske-fast/*")) < 12e6


def test_workers_elsewhere_give_the_local_rows_and_count_them(ske, portable, sample_run, monkeypatch):
    results, wait = [], PipelineResult.wait_until_finish
    monkeypatch.setattr(PipelineResult, "wait_until_finish", lambda result: wait(results.append(result) or result))
    ske("export", "ske-fast", "--output", "own-model")
    ske("extract", SAMPLE, "--output", "out", "--model", "own-model", *portable)
    assert (rows(), counts()) == (rows(sample_run), (12, 0, 0))
    counters = {(c.key.metric.namespace, c.key.metric.name): c.result for c in results[0].metrics().query()["counters"]}
    assert counters["ske.score", "documents"] == 12 < counters["ske.prepare", "spans"]


def test_a_night_runs_on_workers_elsewhere(ske, portable):
    assert ske("index", SAMPLE, "--index", "index", "--model", "ske-fast", *portable).json()[0]["scored"] == 12
    assert [row["id"] for row in ske("search", "index", "cover crops", "--json").json()] == ["soil"]
