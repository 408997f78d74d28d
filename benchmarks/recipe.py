"""The stages in which the shipped span models are trained. docs/models.md gives the reasons."""

from collections.abc import Mapping
from dataclasses import dataclass

from benchmarks.datasets import USUAL_MIX


@dataclass(frozen=True, slots=True)
class Stage:
    """`init` names the stage to start from; `settings` change the preset; `anchor` is as in a training `Job`."""

    init: str | None
    preset: str
    own_splits: Mapping[str, int]
    settings: Mapping[str, float]
    seed: int
    anchor: float = 0.0


_LAST_MIX = {"inspec": 90, "krapivin": 30}
"""A thirtieth of a pass over it reads Inspec's split three times, Krapivin's once, and 2,500 other documents."""

STAGES = {
    "first-pass": Stage(None, "ske-fast", {}, {"passes": 1}, seed=0),
    "fast-long": Stage("first-pass", "ske-fast", USUAL_MIX, {"passes": 2}, seed=1, anchor=0.4),
    "ske-fast": Stage(
        "fast-long",
        "ske-fast",
        _LAST_MIX,
        {"passes": 1 / 30, "learning_rate": 1e-4, "table_learning_rate": 3e-3},
        seed=3,
        anchor=0.4,
    ),
    "mini-start": Stage("first-pass", "ske-mini", USUAL_MIX, {"passes": 0.3}, seed=2),
    "mini-long": Stage(
        "mini-start",
        "ske-mini",
        {"krapivin": 2},
        {"passes": 0.4, "micro_batch": 4, "learning_rate": 5e-4, "table_learning_rate": 2e-4},
        seed=7,
        anchor=0.2,
    ),
    "ske-mini": Stage(
        "mini-long",
        "ske-mini",
        _LAST_MIX,
        {"passes": 1 / 30, "micro_batch": 4, "learning_rate": 1e-4, "table_learning_rate": 2e-3},
        seed=4,
        anchor=0.4,
    ),
}
