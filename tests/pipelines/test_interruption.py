"""Real runs, killed at several points. The same command must then give an unbroken run's rows."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import psutil
import pytest

from pipelines.cli import main
from pipelines.runners.pool import usable_cores
from tests.support.corpus import counts, many_records, rows, write_jsonl
from tests.support.processes import SKE, is_gone, running, wait_for, workers_of

RECORDS = 400


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    path = write_jsonl(folder / "in.jsonl", many_records(RECORDS, padding=4000))
    assert main(["extract", str(path), "--output", str(folder / "out"), "--model", "ske-fast", "--workers", "1"]) == 0
    return path


def command(corpus, workers):
    return [*SKE, "extract", str(corpus), "--output", "out", "--model", "ske-fast", "--workers", str(workers)]


def shards(folder):
    return lambda: list(Path("out", folder).glob("part-*"))


def assert_goes_on(extract, corpus):
    assert not Path("out/manifest.json").exists()
    finished = len(shards("keyphrases")())
    extract(corpus)
    scored, reused, rejected = counts()
    assert (scored + reused, rejected, reused > 0) == (RECORDS, 0, finished > 0)
    assert rows() == rows(corpus.with_name("out"))
    assert not [*Path("out").rglob(".partial-*"), *Path("out").glob("work/*")]


@pytest.mark.parametrize("stage", ["work", "spans"])
def test_kill_9_while_preparing(extract, corpus, stage):
    with running(*command(corpus, 1)) as process:
        wait_for(shards(stage), process)
    assert_goes_on(extract, corpus)


@pytest.mark.skipif(usable_cores() < 2, reason="needs two cores")
@pytest.mark.parametrize("how", ["kill -9", "Ctrl-C", "dead worker"])
def test_a_parallel_run_that_is_stopped_while_scoring(extract, corpus, how):
    with running(*command(corpus, 2)) as process:
        wait_for(shards("keyphrases"), process)
        os.killpg(process.pid, signal.SIGSTOP)
        workers = workers_of(process)
        assert len(workers) == 2
        assert not [socket for each in (psutil.Process(process.pid), *workers) for socket in each.net_connections()]
        assert "another run is using this folder" in extract(corpus, status=1).err
        if how == "Ctrl-C":
            os.killpg(process.pid, signal.SIGINT)
        else:
            (process if how == "kill -9" else workers[0]).kill()
        os.killpg(process.pid, signal.SIGCONT)
        errors = process.communicate(timeout=120)[1]
        wait_for(lambda: all(map(is_gone, workers)))
    assert process.returncode == {"kill -9": -9, "Ctrl-C": 130, "dead worker": 1}[how]
    if how != "kill -9":
        (line,) = errors.strip().splitlines()
        assert "run the same command" in line
    assert_goes_on(extract, corpus)


def test_a_disk_that_takes_no_more(extract, corpus):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(command(corpus, 1), preexec_fn=limit, env=environment, capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, "out/spans/" in line, "File too large" in line) == (1, True, True)
    assert_goes_on(extract, corpus)
