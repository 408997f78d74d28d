"""The training loop: one update for each batch, on one device or on those that `torchrun` started."""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from torch import distributed, nn

from ske_core.model.devices import half_precision
from ske_core.model.layers import mask_of
from ske_core.model.span_model import SpanModel
from ske_core.model.torch_runtime import tensors
from ske_core.training.corpus import Corpus, Example
from ske_core.training.losses import total_loss
from ske_core.training.state import TrainingState

CHECKPOINT_SECONDS = 60.0
_EVALUATIONS = 4


@dataclass(frozen=True, slots=True)
class Progress:
    """`loss` is the mean for a document of the last batch; `dev_f1` is set after the steps that measured it."""

    step: int
    steps: int
    loss: float
    dev_f1: float | None


@dataclass(frozen=True, slots=True)
class Loop:
    model: SpanModel
    corpus: Corpus
    state: TrainingState
    device: torch.device
    seed: int

    def run(self, dev_f1: Callable[[], float], checkpoint: Path, report: Callable[[Progress], None]) -> None:
        """A step's randomness follows from its number, so a resumed run ends as an unbroken one would."""
        state, schedule, cutter = self.state, self.model.schedule, self.model.cutter()
        rank, world = (distributed.get_rank(), distributed.get_world_size()) if distributed.is_initialized() else (0, 1)
        scaler = torch.amp.GradScaler(self.device.type, enabled=half_precision(self.device) == torch.float16)
        if self.device.type == "cpu" and half_precision(self.device):
            for encoder in _encoders(state.network):
                encoder.set_attn_implementation("eager")  # In bfloat16, the fused kernel's backward pass is slower.
        evaluations = max(_EVALUATIONS, round(schedule.passes))
        measured = {round(state.steps * (part + 1) / evaluations) for part in range(evaluations)}
        saved = time.monotonic()
        for batch in islice(self.corpus.batches(schedule.batch_size, self.seed), state.step, state.steps):
            rng = random.Random(f"{self.seed} {state.step} {rank}")
            torch.manual_seed(rng.getrandbits(63))
            examples = [self.corpus.example(at, cutter, rng if schedule.augment else None) for at in batch[rank::world]]
            loss = self._backward(examples, len(batch), scaler) / max(len(examples), 1)
            self._update(scaler, world)
            f1 = dev_f1() if state.step in measured and rank == 0 else None
            if f1 is not None:
                state.keep_if_best(f1)
            if rank == 0:
                if state.step < state.steps and (f1 is not None or time.monotonic() - saved > CHECKPOINT_SECONDS):
                    state.save(checkpoint)
                    saved = time.monotonic()
                report(Progress(state.step, state.steps, loss, f1))

    def _backward(self, examples: list[Example], documents: int, scaler: torch.amp.GradScaler) -> float:
        network, schedule, half = self.state.network.train(), self.model.schedule, half_precision(self.device)
        if self.model.architecture.tuned_layers is not None:
            for encoder in _encoders(network):
                encoder.eval()  # Without dropout, it is faster, and frozen layers answer as published.
        pairs = [pair for example in examples for pair in zip(example.windows, example.labels, strict=True)]
        pairs.sort(key=lambda pair: len(pair[0].pieces))  # Less padding in each micro-batch.
        windows, labels = [window for window, _ in pairs], [torch.from_numpy(row) for _, row in pairs]
        total = 0.0
        for at in range(0, len(windows), schedule.micro_batch):
            inputs = tensors(windows[at : at + schedule.micro_batch], self.device)
            with torch.autocast(self.device.type, half, enabled=half is not None):
                logits = network(*inputs)
            gold = nn.utils.rnn.pad_sequence(labels[at : at + schedule.micro_batch], batch_first=True).to(self.device)
            gold = nn.functional.pad(gold, (0, logits.shape[1] - gold.shape[1]))
            loss = total_loss(logits, gold, mask_of(inputs[-1][:, 3], logits), schedule)
            torch.autograd.backward(scaler.scale(loss / documents))
            total += loss.item()
        return total

    def _update(self, scaler: torch.amp.GradScaler, world: int) -> None:
        state = self.state
        trained = [parameter for parameter in state.network.parameters() if parameter.requires_grad]
        if world > 1:
            # Summed by hand: processes run different numbers of micro-batches, which DistributedDataParallel forbids.
            total = nn.utils.parameters_to_vector(torch.zeros_like(p) if p.grad is None else p.grad for p in trained)
            distributed.all_reduce(total)
            for parameter, part in zip(trained, torch.split(total, [p.numel() for p in trained]), strict=True):
                parameter.grad = part.view_as(parameter)
        if any(parameter.grad is not None for parameter in trained):
            scaler.unscale_(state.optimizer)
            nn.utils.clip_grad_norm_(trained, 1.0, foreach=True)
            state.set_learning_rates()
            scaler.step(state.optimizer)
            scaler.update()
        state.optimizer.zero_grad()
        state.step += 1


def _encoders(network: nn.Module) -> list[Any]:
    return [module for name, module in network.named_modules() if name.rpartition(".")[2] == "transformer"]
