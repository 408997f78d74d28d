"""Beam's real client, against a stand-in for the Dataflow service."""

import json
import runpy
import sys
import tarfile
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest
from apache_beam.internal.gcp import auth

from tests.support.corpus import ROOT, SAMPLE
from tests.support.servers import Server, answer


class Service(BaseHTTPRequestHandler):
    def do_POST(self):
        job = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.jobs.append(job)
        answer(
            self, 200, {"id": f"job-{len(self.server.jobs)}", "name": job["name"], "currentState": self.server.state}
        )

    def do_GET(self):
        answer(self, 200, {"id": f"job-{len(self.server.jobs)}", "currentState": self.server.state})

    def log_message(self, *_):
        pass


@pytest.fixture
def service(monkeypatch, tmp_path, bucket):
    monkeypatch.setattr(auth, "get_service_credentials", lambda _: None)
    (tmp_path / "staging").mkdir()
    with Server(Service) as server:
        server.jobs, server.state = [], "JOB_STATE_DONE"
        server.flags = ["--runner=DataflowRunner", "--project=p", "--region=us-central1", "--no_auth"]
        server.flags += [f"--dataflow_endpoint={server.url}", f"--temp_location={tmp_path / 'staging'}"]
        yield server


def submit(ske, service, *flags, status=0):
    arguments = [SAMPLE, "--output", "gs://bucket/out", "--model", "ske-fast", *service.flags]
    return ske("extract", *arguments, *flags, status=status).err


def test_a_gpu_run_is_a_cpu_job_and_then_a_gpu_job(ske, service, bucket, tmp_path):
    ske("export", "ske-fast", "--output", "own-model")
    images = ["--sdk_container_image=registry/cpu:1", "--gpu-image=registry/gpu:1"]
    said = submit(ske, service, "--gpu", "nvidia-l4", *images, "--model", "own-model", "--machine_type=n2-standard-8")
    assert [job["name"].rpartition("-")[2] for job in service.jobs] == ["prepare", "score"]
    cpu, gpu = (job["environment"] for job in service.jobs)
    assert not cpu.get("serviceOptions")
    assert gpu["serviceOptions"] == ["worker_accelerator=type:nvidia-l4;count:1;install-nvidia-driver"]
    assert "no_use_multiple_sdk_containers" in set(gpu["experiments"]) - set(cpu["experiments"])
    pools = [environment["workerPools"][0] for environment in (cpu, gpu)]
    assert [pool["sdkHarnessContainerImages"][0]["containerImage"] for pool in pools] == [
        "registry/cpu:1",
        "registry/gpu:1",
    ]
    assert [(pool["machineType"], pool.get("diskSizeGb")) for pool in pools] == [
        ("n2-standard-8", None),
        ("g2-standard-4", 50),
    ]
    assert str(tmp_path / "staging") in gpu["tempStoragePrefix"]
    assert [name.rpartition("/")[2] for name in bucket.names("out/staged/")] == [
        "README.md",
        "model.json",
        "tokenizer.json",
        "weights.safetensors",
    ]
    for number in (1, 2):
        assert f"https://console.cloud.google.com/dataflow/jobs/us-central1/job-{number}?project=p" in said


def test_without_an_image_the_package_is_staged_through_setup_py(ske, service):
    service.state = "JOB_STATE_RUNNING"
    assert "job-1" in submit(ske, service, "--no-wait")
    packages = {
        entry["name"]: entry["location"] for entry in service.jobs[0]["environment"]["workerPools"][0]["packages"]
    }
    with tarfile.open(packages["workflow.tar.gz"]) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    assert {"setup.py", "ske_core/weights/tagger.safetensors", "ske_core/weights/ske-fast/model.json"} <= names


@pytest.mark.parametrize("state", ["FAILED", "CANCELLED"])
def test_a_first_job_that_does_not_finish_stops_the_second(ske, service, state):
    service.state = f"JOB_STATE_{state}"
    assert state in submit(ske, service, "--gpu", "nvidia-l4", "--sdk_container_image=i", status=1)
    assert len(service.jobs) == 1


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--gpu", "nvidia-14", "--gpu-image=i"], "try nvidia-l4"),
        (["--gpu", "nvidia-l4"], "--gpu-image"),
        (["--gpu", "nvidia-l4", "--gpu-image=i", "--no-wait"], "single job"),
        (["--max_num_wrokers", "3"], "--max_num_wrokers"),
        (["--region", "us-central1-a"], "not a region"),
        (["--project="], "--project"),
        (["--dataflow_endpoint=http://127.0.0.1:1"], "cannot reach this machine"),
    ],
)
def test_nonsense_is_refused_before_anything_is_submitted(ske, service, bucket, flags, message):
    assert message in submit(ske, service, *flags, status=2)
    assert (service.jobs, bucket.names()) == ([], [])


@pytest.mark.parametrize("command", ["extract", "index"])
def test_the_flex_template_builds_one_job_and_does_not_wait(service, tmp_path, monkeypatch, command):
    metadata = json.loads((ROOT / "deploy/template/metadata.json").read_text())
    values = {
        "command": command,
        "input": SAMPLE,
        "output": "gs://bucket/out",
        "model": "ske-fast",
        "options": "--top-k 5",
    }
    assert set(values) == {parameter["name"] for parameter in metadata["parameters"]}
    launcher = [f"--template_location={tmp_path / 'job.json'}", "--sdk_container_image=i", "--job_name=nightly"]
    monkeypatch.setattr(sys, "argv", ["main.py", *(f"--{k}={v}" for k, v in values.items()), *service.flags, *launcher])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_path(str(ROOT / "deploy/template/main.py"), run_name="__main__")
    assert (json.loads(Path(tmp_path, "job.json").read_text())["name"], service.jobs) == ("nightly", [])
