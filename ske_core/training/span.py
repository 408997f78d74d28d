"""Trains a span model from labelled documents and writes its folder."""

import hashlib
import math
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import distributed, nn

from ske_core.documents import Document
from ske_core.errors import UsageError
from ske_core.model.assembly import load_network, new_model, new_network, stored_weights
from ske_core.model.devices import half_precision, torch_device
from ske_core.model.folder import CHECKPOINT, ModelFolder, check_writable
from ske_core.model.network import SpanNetwork
from ske_core.model.prior import Prior
from ske_core.model.settings import Preset
from ske_core.model.span_model import SpanModel
from ske_core.model.torch_runtime import TorchRuntime
from ske_core.rankers.span import SpanRanker
from ske_core.training.card import Provenance, describe_gold, model_card
from ske_core.training.corpus import Corpus
from ske_core.training.dev import DevResult, DevSet
from ske_core.training.loop import Loop, Progress
from ske_core.training.state import TrainingState

_DEV_BUDGET = 4096


@dataclass(frozen=True, slots=True)
class Job:
    """`init` is a model to start from. `recount` drops its prior, for training again on the documents behind it.

    With an `anchor`, the result is not the best checkpoint, but a blend of the last weights and that share of `init`'s.
    """

    preset: Preset
    output: Path
    provenance: Provenance
    init: ModelFolder | None = None
    recount: bool = False
    anchor: float = 0.0
    seed: int = 0
    device: str = "auto"


def train_span_model(
    job: Job,
    train: Iterable[Document],
    dev: Iterable[Document],
    say: Callable[[str], None],
    report: Callable[[Progress], None],
) -> DevResult | None:
    """Train, or go on from the output folder's checkpoint. Under `torchrun`, only the first process gives a result."""
    check_writable(job.output)
    device = torch_device(job.device, int(os.environ.get("LOCAL_RANK", 0)))
    if int(os.environ.get("WORLD_SIZE", 1)) > 1:
        if device.type == "cuda":
            torch.cuda.set_device(device)
        distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    torch.manual_seed(job.seed)
    model, network = _start(job)
    pattern, schedule = model.architecture.pattern, model.schedule
    dev_set = DevSet(dev, pattern)
    corpus = Corpus(train, pattern, None if job.recount else model.prior)
    say(describe_gold(corpus.census))
    model = replace(model, prior=corpus.prior if model.architecture.prior else Prior.empty())

    steps = math.ceil(schedule.passes * math.ceil(len(corpus) / schedule.batch_size))
    run = repr((job.preset, job.seed, job.recount, job.init and job.init.fingerprint(), corpus.fingerprint))
    state = TrainingState(network.to(device), schedule, steps, hashlib.sha256(run.encode()).hexdigest())
    start = state.weights() if job.anchor else {}
    checkpoint = job.output / CHECKPOINT
    if checkpoint.exists():
        state.resume(checkpoint)
        say(f"Resuming at step {state.step:,} of {steps:,}.")
    ranker = SpanRanker(model, TorchRuntime(network, device, half_precision(device), _DEV_BUDGET))
    results: dict[float, DevResult] = {}

    def dev_f1() -> float:
        network.eval()
        result = dev_set.measure(ranker)
        results[result.f1_at_5] = result
        return result.f1_at_5

    Loop(model, corpus, state, device, job.seed).run(dev_f1, checkpoint, report)
    if distributed.is_initialized():
        rank = distributed.get_rank()
        distributed.destroy_process_group()
        if rank:
            return None
    if job.anchor:
        state.blend(start, job.anchor)
        result = results[dev_f1()]
    else:
        state.restore_best()
        result = results[state.best_f1 if state.best_f1 in results else dev_f1()]
    settings = model.architecture
    method = f"An SKE span model over {'' if settings.contextual else 'the word pieces of '}`{settings.encoder}`."
    # Only an encoder at a known revision on the hub can be fetched again.
    weights = stored_weights(network, whole=settings.revision is None)
    card = model_card(job.provenance, method, corpus.census, result)
    replace(model, cutoff=result.cutoff).write(job.output, weights, card)
    checkpoint.unlink(missing_ok=True)
    return result


def _start(job: Job) -> tuple[SpanModel, nn.Module]:
    if job.init is None:
        model = new_model(job.preset)
        return model, new_network(model)
    source = SpanModel.read(job.init)
    wanted = job.preset.architecture
    model = replace(source, architecture=wanted, schedule=job.preset.schedule)
    if wanted == source.architecture:
        return model, load_network(model, job.init)
    if replace(wanted, contextual=False, tuned_layers=None) != source.architecture:
        raise UsageError(f"{job.init.path}: its network does not fit the preset; leave out --preset and --encoder")
    # A transformer joins a static model with a weight of zero, so training starts from the static model's answers.
    network = new_network(model)
    assert isinstance(network, SpanNetwork)
    network.load_state_dict(load_network(source, job.init).state_dict(), strict=False)
    for parameter in network.words.from_transformer.parameters():
        nn.init.zeros_(parameter)
    return model, network
