"""Train a model on labelled documents, or adapt one to them."""

from __future__ import annotations

import argparse
import json
import shlex
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipelines.cli import options
from pipelines.cli.console import say
from ske_core.errors import UsageError

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from ske_core.documents import Document
    from ske_core.model.folder import ModelFolder
    from ske_core.model.settings import Preset
    from ske_core.training.card import Provenance
    from ske_core.training.dev import DevResult
    from ske_core.training.loop import Progress

_ADAPTATION_PASSES = 2
_SECONDS_BETWEEN_REPORTS = 10


def configure(parser: argparse.ArgumentParser) -> None:
    presets = (
        "ske-fast (default), ske-mini, ske-base-cls, ske-base-rank, ske-large-cls, ske-large-rank, ske-rnn-cls, "
        "bert-base-pair, tfidf, kea, maui, naive-bayes, maxent"
    )
    options.add_inputs(parser, keep=False, metavar="TRAIN")
    parser.add_argument(
        "--dev", required=True, nargs="+", metavar="DEV", help="documents that pick the best checkpoint"
    )
    parser.add_argument(
        "--output", required=True, type=options.path, metavar="MODEL_DIR", help="a killed run goes on in it"
    )
    parser.add_argument("--preset", metavar="NAME", help=presets)
    parser.add_argument("--init", type=options.path, metavar="M", help="an SKE model to start from")
    parser.add_argument("--encoder", metavar="NAME", help="in place of the preset's: a name on the hub, or a folder")
    parser.add_argument("--passes", type=float, metavar="N", help="over the documents; may be a fraction")
    parser.add_argument(
        "--set", type=_setting, action="append", default=[], metavar="NAME=VALUE", help="any other setting"
    )
    parser.add_argument("--long-documents", nargs="+", metavar="INPUT", help="papers, to fit how windows are combined")
    parser.add_argument("--seed", type=options.whole, default=0, metavar="N", help="default: 0")
    options.add_device(parser)


def run(args: argparse.Namespace) -> None:
    from pipelines.inputs.labelled import labelled_documents
    from pipelines.storage import absolute, is_remote
    from pipelines.storage.folder import Folder
    from pipelines.work.models import check_model_target, upload_model
    from schemas.versions import fingerprint
    from ske_core.files import cache_folder
    from ske_core.training.card import Provenance
    from ske_core.training.classic import KINDS, train_classic

    target, fields = Folder(absolute(args.output)), options.fields_of(args)
    check_model_target(target)
    output = cache_folder() / f"training-{fingerprint(target)}" if is_remote(target.root) else Path(target.root)
    train, dev, long = (
        labelled_documents(names, fields, say) for names in (args.inputs, args.dev, args.long_documents or [])
    )
    data = f"{', '.join(f'`{Path(name).name}`' for name in args.inputs)}. State their rights before you share it."
    provenance = Provenance(Path(target.root).name, shlex.join(["ske", *args.argv]), data)
    result: DevResult | None
    if args.preset in KINDS:
        if args.init or args.encoder or args.passes or args.set or args.long_documents:
            raise UsageError(f"{args.preset} takes none of --init, --encoder, --passes, --set and --long-documents")
        result = train_classic(args.preset, output, provenance, train, dev, say, args.seed)
    else:
        result = _train_network(args, output, provenance, train, dev, long)
    if result:
        if is_remote(target.root):
            upload_model(output, target)
        say(f"Dev F1@5 {result.f1_at_5:.3f}  F1@10 {result.f1_at_10:.3f}. Use the model with --model {args.output}.")


def _train_network(
    args: argparse.Namespace,
    output: Path,
    provenance: Provenance,
    train: Iterable[Document],
    dev: Iterable[Document],
    long: Iterable[Document],
) -> DevResult | None:
    from pipelines.work.models import find_model
    from ske_core.model.folder import ModelFolder
    from ske_core.training.combiner import refit_combiner
    from ske_core.training.span import Job, train_span_model

    init = find_model(args.init) if args.init else None
    if init and init.kind != "span":
        raise UsageError(f"--init {args.init}: only an SKE model can be trained further")
    folder = init.folder if init else None
    job = Job(_preset(args, folder), output, provenance, folder, seed=args.seed, device=args.device)
    result = train_span_model(job, train, dev, say, _reporter())
    if result and args.long_documents:
        refit_combiner(ModelFolder.open(output), long, args.device, args.seed)
    return result


def _preset(args: argparse.Namespace, init: ModelFolder | None) -> Preset:
    from ske_core.model.settings import PRESETS, Preset
    from ske_core.model.span_model import SpanModel
    from ske_core.rankers import DEFAULT_MODEL
    from ske_core.training.classic import KINDS

    if init and not args.preset:
        source = SpanModel.read(init)
        preset = Preset(source.architecture, source.schedule).changed({"passes": _ADAPTATION_PASSES})
    elif (name := args.preset or DEFAULT_MODEL) in PRESETS:
        preset = PRESETS[name]
    else:
        raise UsageError(f"no preset is named {args.preset}; there are {', '.join([*PRESETS, *KINDS])}")
    changes = dict(args.set) | ({} if args.passes is None else {"passes": args.passes})
    return preset.changed(({"encoder": args.encoder, "revision": None} if args.encoder else {}) | changes)


def _reporter() -> Callable[[Progress], None]:
    started, last, losses, steps = time.monotonic(), 0.0, list[float](), 0

    def report(progress: Progress) -> None:
        nonlocal started, last, steps
        now = time.monotonic()
        started = started if steps else now
        losses.append(progress.loss)
        if progress.dev_f1 is not None or now - last > _SECONDS_BETWEEN_REPORTS:
            left = f", {(now - started) / steps * (progress.steps - progress.step) / 60:.1f} min left" if steps else ""
            dev = "" if progress.dev_f1 is None else f", dev F1@5 {progress.dev_f1:.3f}"
            say(f"Step {progress.step:,} of {progress.steps:,}: loss {sum(losses) / len(losses):.3f}{dev}{left}")
            last = now
            losses.clear()
        steps += 1

    return report


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    try:
        return name.replace("-", "_"), json.loads(value.lower())
    except ValueError:
        return name.replace("-", "_"), value
