"""The network under training with its optimiser, and the checkpoint that lets a killed run go on."""

import json
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor, nn

from ske_core.errors import ModelError, UsageError
from ske_core.files import write_file
from ske_core.model.folder import FORMAT_VERSION
from ske_core.model.settings import Schedule


class TrainingState:
    """`run` identifies the data, settings and seed: a checkpoint of any other run is refused."""

    def __init__(self, network: nn.Module, schedule: Schedule, steps: int, run: str) -> None:
        self.network, self.steps, self.step, self.best_f1 = network, steps, 0, -1.0
        self._schedule, self._run = schedule, run
        self._trained = {name: parameter for name, parameter in network.named_parameters() if parameter.requires_grad}
        self._best: dict[str, Tensor] = {}
        groups: dict[tuple[float, float], list[Tensor]] = {}
        for name, parameter in self._trained.items():
            rate = schedule.table_learning_rate if ".table." in name else schedule.learning_rate
            rate = schedule.encoder_learning_rate if "transformer" in name.split(".") else rate
            groups.setdefault((rate, schedule.weight_decay if parameter.dim() > 1 else 0.0), []).append(parameter)
        self.optimizer = torch.optim.AdamW(
            [{"params": members, "peak": rate, "weight_decay": decay} for (rate, decay), members in groups.items()],
            fused=True,
        )

    def set_learning_rates(self) -> None:
        """Linear warm-up, then linear decay to zero."""
        warmup = max(round(self._schedule.warmup * self.steps), 1)
        share = min((self.step + 1) / warmup, (self.steps - self.step) / max(self.steps - warmup, 1))
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * share

    def weights(self) -> dict[str, Tensor]:
        """A copy of what is trained."""
        return {name: parameter.detach().cpu().clone() for name, parameter in self._trained.items()}

    def blend(self, weights: dict[str, Tensor], share: float) -> None:
        """Move `share` of the way to `weights`."""
        for name, value in weights.items():
            parameter = self._trained[name].data
            parameter.lerp_(value.to(parameter.device), share)

    def keep_if_best(self, f1: float) -> None:
        if f1 >= self.best_f1:
            self.best_f1 = f1
            self._best = self.weights()

    def restore_best(self) -> None:
        self.network.load_state_dict(self._best, strict=False)

    def save(self, path: Path) -> None:
        tensors = {f"best/{name}": value for name, value in self._best.items()}
        for name, parameter in self._trained.items():
            tensors[f"now/{name}"] = parameter.detach()
            tensors |= {f"{moment}/{name}": value for moment, value in self.optimizer.state[parameter].items()}
        progress = {"format_version": FORMAT_VERSION, "run": self._run, "step": self.step, "best_f1": self.best_f1}
        tensors = {name: value.cpu().contiguous() for name, value in tensors.items()}
        write_file(path, save(tensors, metadata={"progress": json.dumps(progress)}))

    def resume(self, path: Path) -> None:
        try:
            with safe_open(path, "pt") as file:
                progress = json.loads(file.metadata()["progress"])
        except (SafetensorError, KeyError, TypeError) as error:
            raise ModelError(f"{path}: cannot be read ({error}); delete it to start again") from error
        if progress["run"] != self._run:
            raise UsageError(f"{path}: belongs to a run with other data or settings; delete it, or name another folder")
        self.step, self.best_f1 = progress["step"], progress["best_f1"]
        for label, value in load_file(path).items():
            kind, name = label.split("/", 1)
            parameter = self._trained[name]
            if kind == "best":
                self._best[name] = value
            elif kind == "now":
                parameter.data.copy_(value)
            else:
                self.optimizer.state[parameter][kind] = value.to(parameter.device)
