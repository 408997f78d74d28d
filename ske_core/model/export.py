"""Writes a model as a folder that needs no network."""

import shutil
from pathlib import Path

from ske_core.errors import UsageError
from ske_core.model.folder import CARD, FILES, ModelFolder
from ske_core.model.span_model import SpanModel
from ske_core.rankers import Model


def needs_hub(model: Model) -> bool:
    """Whether the model's folder holds only what was trained, over an encoder on the hub."""
    return model.folder is not None and model.kind == "span" and SpanModel.read(model.folder).needs_hub(model.folder)


def export_model(model: Model, output: Path) -> None:
    """`output` is an empty folder."""
    if model.folder is None:
        raise UsageError(f"{model.name} has no weights, so there is nothing to export; it works offline as it is")
    if needs_hub(model):
        _write_whole(model.folder, output)
    else:
        for file in model.folder.path.iterdir():
            if file.name in FILES:
                shutil.copyfile(file, output / file.name)


def _write_whole(folder: ModelFolder, output: Path) -> None:
    from ske_core.model.assembly import load_network, stored_weights

    model = SpanModel.read(folder)
    model.write(output, stored_weights(load_network(model, folder), whole=True), folder.text(CARD))
