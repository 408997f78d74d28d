"""Write a model as a self-contained folder, for offline or cloud workers."""

import argparse
import tempfile
from pathlib import Path

from pipelines.cli import options
from pipelines.cli.console import say


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=options.path, metavar="M", help="a model's name or folder")
    parser.add_argument("--output", required=True, type=options.path, metavar="MODEL_DIR", help="local or gs://")


def run(args: argparse.Namespace) -> None:
    from pipelines.storage import absolute
    from pipelines.storage.folder import Folder
    from pipelines.work.models import check_model_target, find_model, upload_model
    from ske_core.model.export import export_model

    model, target = find_model(args.model), Folder(absolute(args.output))
    check_model_target(target)
    with tempfile.TemporaryDirectory() as scratch:
        export_model(model, Path(scratch))
        upload_model(Path(scratch), target)
    say(f"Wrote {args.output}. Use it with --model {args.output}.")
