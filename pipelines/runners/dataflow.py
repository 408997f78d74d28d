"""What a Dataflow job needs beyond the user's options, and its submission."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import GoogleCloudOptions

from pipelines.storage import is_remote
from schemas.versions import fingerprint
from ske_core.errors import SkeError, UsageError

ACCELERATORS = {
    "nvidia-l4": "g2-standard-4",
    "nvidia-tesla-t4": "n1-standard-4",
    "nvidia-tesla-p4": "n1-standard-4",
    "nvidia-tesla-v100": "n1-standard-4",
    "nvidia-tesla-a100": "a2-highgpu-1g",
    "nvidia-a100-80gb": "a2-ultragpu-1g",
}
"""Each with the smallest machine type that carries it and feeds it."""
_GPU_DISK_GB = 50
_SETUP_FILE = Path(__file__).parents[2] / "setup.py"


@dataclass(frozen=True, slots=True)
class Gpu:
    """`image` is the scoring job's; None takes `--sdk_container_image`."""

    accelerator: str
    image: str | None


def check(options: Mapping[str, Any], paths: Sequence[str], gpu: Gpu | None) -> None:
    if find_spec("google.cloud.dataflow_v1beta3") is None:
        raise UsageError("Dataflow needs more packages; in the clone, run: pip install '.[dataflow]'")
    if missing := [f"--{name}" for name in ("project", "region", "temp_location") if not options[name]]:
        raise UsageError(f"Dataflow needs {' and '.join(missing)}")
    # Like Beam, we take an endpoint on localhost for a stand-in whose workers share this disk.
    if not re.match(r"\w+://localhost\b", options["dataflow_endpoint"] or ""):
        for path in filter(None, [*paths, options["temp_location"], options["staging_location"]]):
            if not is_remote(path):
                raise UsageError(f"{path}: Dataflow's workers cannot reach this machine; give a gs:// path")
    if not re.fullmatch(r"[a-z]+-[a-z]+\d+", options["region"]):
        raise UsageError(f"--region {options['region']} is not a region such as us-central1")
    if options["job_name"] and not re.fullmatch(r"[a-z]([-a-z0-9]*[a-z0-9])?", options["job_name"]):
        raise UsageError("--job_name takes lower-case letters, digits and inner hyphens, and begins with a letter")
    if options["streaming"]:
        raise UsageError("this is a batch job; for streaming, use the ExtractKeyphrases transform")
    if not (_brings_package(options) or _SETUP_FILE.exists()):
        raise UsageError("the workers need SKE: give --sdk_container_image, or --setup_file with a clone's setup.py")
    if options["setup_file"] and not Path(options["setup_file"]).is_file():
        raise UsageError(f"--setup_file {options['setup_file']}: no such file")
    if gpu:
        _check_gpu(options, gpu)


def overrides(options: Mapping[str, Any], target: str, suffix: str, gpu: Gpu | None) -> dict[str, Any]:
    # Dataflow refuses a second active job of the same name, which keeps two jobs out of one folder.
    changes: dict[str, Any] = {"job_name": (options["job_name"] or f"ske-{fingerprint(target)}") + suffix}
    changes["staging_location"] = options["staging_location"] or options["temp_location"]
    changes["save_main_session"] = False
    if image := (gpu and gpu.image) or options["sdk_container_image"]:
        changes |= {
            "sdk_container_image": image,
            "sdk_location": options["sdk_location"].replace("default", "container"),
        }
    elif not _brings_package(options):
        changes["setup_file"] = str(_SETUP_FILE)
    if gpu:
        machine, given = ACCELERATORS[gpu.accelerator], options["machine_type"] or ""
        accelerator = f"worker_accelerator=type:{gpu.accelerator};count:1;install-nvidia-driver"
        changes |= {
            "dataflow_service_options": [*(options["dataflow_service_options"] or []), accelerator],
            # One process a machine: each would load the model into the same GPU.
            "experiments": [*(options["experiments"] or []), "no_use_multiple_sdk_containers"],
            "machine_type": given if given.split("-")[0] == machine.split("-")[0] else machine,
            "disk_size_gb": max(options["disk_size_gb"] or 0, _GPU_DISK_GB),
        }
    return changes


def run(build: Callable[[Any], object], options: Any, wait: bool, say: Callable[[str], None]) -> None:
    from apache_beam.runners.dataflow.dataflow_runner import DataflowRuntimeException
    from apache_beam.runners.dataflow.internal.apiclient import DataflowJobAlreadyExistsError
    from google.api_core.exceptions import GoogleAPIError
    from google.auth.exceptions import GoogleAuthError

    cloud = options.view_as(GoogleCloudOptions)
    try:
        pipeline = beam.Pipeline(options=options)
    except ValueError as error:
        raise UsageError(" ".join(str(error).split())) from error
    build(pipeline)
    try:
        result = pipeline.run()
        if not getattr(result, "has_job", False):
            say(f"Built the job {cloud.job_name}; it was not submitted from here.")
            return
        link = (
            f"https://console.cloud.google.com/dataflow/jobs/{cloud.region}/{result.job_id()}?project={cloud.project}"
        )
        say(f"Job {cloud.job_name} has the id {result.job_id()}: {link}")
        if wait and (state := result.wait_until_finish()) != "DONE":
            raise SkeError(f"the job ended as {state}; see {link}")
    except DataflowJobAlreadyExistsError as error:
        raise SkeError(f"the job {cloud.job_name} is still running; wait for it, or cancel it") from error
    except (DataflowRuntimeException, GoogleAPIError, GoogleAuthError) as error:
        lines = str(error).strip().splitlines()
        raise SkeError(f"Dataflow: {' '.join(dict.fromkeys([lines[0], lines[-1]]))}") from error


def _brings_package(options: Mapping[str, Any]) -> bool:
    return any(options[name] for name in ("sdk_container_image", "setup_file", "extra_packages"))


def _check_gpu(options: Mapping[str, Any], gpu: Gpu) -> None:
    if gpu.accelerator not in ACCELERATORS:
        choices = get_close_matches(gpu.accelerator, ACCELERATORS, n=1, cutoff=0.85) or ACCELERATORS
        raise UsageError(f"--gpu {gpu.accelerator} is not a known accelerator; try {', '.join(choices)}")
    if not (gpu.image or options["sdk_container_image"]):
        raise UsageError("GPU workers need an image with CUDA: give --gpu-image (see docs/dataflow.md)")
    if options["resource_hints"] or "worker_accelerator" in str(options["dataflow_service_options"]):
        raise UsageError("--gpu cannot be combined with --resource_hints or a worker_accelerator of your own")
