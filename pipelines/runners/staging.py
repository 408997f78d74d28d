"""Makes a model ready for the workers, before any of them starts."""

import tempfile
from dataclasses import replace
from pathlib import Path

from pipelines.runners.runner import Runner
from pipelines.storage.folder import Folder
from pipelines.work.models import ModelRef, upload_model
from pipelines.work.score import Scoring
from ske_core.errors import UsageError
from ske_core.model.export import export_model, needs_hub
from ske_core.model.folder import SETTINGS
from ske_core.rankers import NAMES, Model
from ske_core.rankers.span import uses_gpu
from ske_core.selection import Selection


def plan_scoring(model: Model, selection: Selection, device: str, runner: Runner) -> Scoring:
    """A local run loads the model now, so that a missing GPU or hub stops it before any work is done."""
    identity = model.fingerprint()
    reference = ModelRef(model.name, identity, device)
    if runner.local:
        reference.load()
    elif device == "cuda" and model.kind != "span":
        raise UsageError(f"{model.name} does not run on a GPU")
    return Scoring(model.name, identity, reference, selection)


def stage_model(model: Model, scoring: Scoring, folder: Folder, runner: Runner) -> Scoring:
    """For workers on other machines, a whole copy of the model goes into `folder`: they fetch nothing from a hub."""
    if runner.local or runner.dry_run or (model.name in NAMES and not needs_hub(model)):
        return scoring
    staged = Folder(folder.path(f"staged/{scoring.identity}"))
    with tempfile.TemporaryDirectory() as scratch:
        export_model(model, Path(scratch))
        reference = ModelRef(staged.root, Model.find(scratch).fingerprint(), scoring.model.device)
        if not staged.has(SETTINGS):
            upload_model(Path(scratch), staged)
    folder.delete_where("staged", lambda name: scoring.identity not in name)
    return replace(scoring, model=reference)


def scores_in_parallel(model: Model, device: str, runner: Runner) -> bool:
    """A local GPU is fed by one process."""
    return not (runner.local and model.kind == "span" and uses_gpu(device))
