"""One network whose parts are settings: the paper's systems and the shipped models are rows of one table."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args, get_origin, get_type_hints

from ske_core.errors import UsageError


@dataclass(frozen=True, slots=True)
class Architecture:
    """The network's parts. The defaults are the paper's."""

    encoder: str
    """A name on the Hugging Face hub, or a folder. It also gives the word pieces."""
    revision: str | None = None
    contextual: bool = True
    """Whether the transformer runs. Without it, the static table is the only input."""
    tuned_layers: int | None = None
    """How many of the transformer's top layers are trained; None trains all of it."""
    table_width: int = 0
    """The width of a static table, started from the principal components of the encoder's own; 0 for none."""
    width: int | None = None
    """The paper's d; None takes the encoder's."""
    word_traits: bool = False
    """Whether each word brings its tag, letter case, field and frequency."""
    unit: Literal["occurrence", "phrase", "pair"] = "occurrence"
    """What is scored: each span from its two ends, each phrase from all its spans, or a (text, phrase) pair."""
    phrase_features: bool = False
    prior: bool = False
    relatives: bool = False
    """Whether a phrase sees the phrases that are one word longer and one word shorter."""
    interaction: Literal["lstm", "pool", "none"] = "lstm"
    pattern: Literal["wide", "paper"] = "paper"
    """The candidates that the model is trained on, and that `ske extract` mines for it."""


@dataclass(frozen=True, slots=True)
class Schedule:
    """How the network is trained. The defaults are the paper's."""

    loss: Literal["cls", "rank"] = "cls"
    positive_weight: float = 10.0
    """The paper picks one of 10, 15 and 20."""
    margin: float = 0.5
    """The paper searches [0, 1] and does not give its choice."""
    softmax_weight: float = 0.0
    """The weight of a softmax over the document's phrases, beside the loss."""
    passes: float = 5.0
    batch_size: int = 128
    """Documents for each update, over all devices."""
    micro_batch: int = 8
    """Documents in memory at once."""
    learning_rate: float = 5e-5
    encoder_learning_rate: float = 5e-5
    table_learning_rate: float = 5e-5
    warmup: float = 0.1
    weight_decay: float = 0.01
    dropout: float = 0.1
    augment: bool = False
    """Whether some documents lose their title, their capitals or the prior, as users' documents do."""


@dataclass(frozen=True, slots=True)
class Preset:
    architecture: Architecture
    schedule: Schedule

    def changed(self, settings: Mapping[str, Any]) -> "Preset":
        """With settings of either kind as a user gave them, checked."""
        parts: list[Any] = [self.architecture, self.schedule]
        hints = [get_type_hints(type(part)) for part in parts]
        for name, value in settings.items():
            at = int(name in hints[1])
            if name not in hints[at]:
                raise UsageError(f"no setting is named {name}; there are {', '.join([*hints[0], *hints[1]])}")
            if not _fits(name, value, hints[at][name]):
                raise UsageError(f"the setting {name} cannot be {value!r}; see docs/models.md")
            parts[at] = replace(parts[at], **{name: value})
        network = parts[0]
        if not network.contextual and not (network.table_width and network.width and network.unit != "pair"):
            raise UsageError("a model that is not contextual needs a table_width and a width, and cannot score pairs")
        return Preset(*parts)


def _fits(name: str, value: Any, hint: Any) -> bool:
    if get_origin(hint) is Literal:
        return value in get_args(hint)
    kinds = (int, float) if hint is float else get_args(hint) or (hint,)
    if type(value) not in kinds:
        return False
    if type(value) not in (int, float):
        return True
    if name == "width":
        return bool(value >= 4 and value % 4 == 0)
    above_zero = value > 0 or name not in ("passes", "batch_size", "micro_batch")
    return bool(above_zero and 0 <= value < (1 if name in ("dropout", "warmup") else math.inf))


_BASE = Architecture("google-bert/bert-base-uncased")
_LARGE = Architecture("google-bert/bert-large-uncased")
_FAST = Architecture(
    "sentence-transformers/all-MiniLM-L6-v2",
    revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    contextual=False,
    table_width=128,
    width=128,
    word_traits=True,
    unit="phrase",
    phrase_features=True,
    prior=True,
    relatives=True,
    interaction="none",
    pattern="wide",
)
_QUICK = Schedule(
    positive_weight=1.0,
    softmax_weight=4.0,
    passes=3,
    batch_size=32,
    micro_batch=32,
    learning_rate=2e-3,
    encoder_learning_rate=2e-4,
    table_learning_rate=2e-3,
    warmup=0.05,
    dropout=0.2,
    augment=True,
)

PRESETS = {
    "ske-fast": Preset(_FAST, _QUICK),
    "ske-mini": Preset(
        replace(_FAST, contextual=True, tuned_layers=3),
        replace(_QUICK, passes=1, batch_size=16, micro_batch=8, learning_rate=1e-3, table_learning_rate=5e-4),
    ),
    "ske-base-cls": Preset(_BASE, Schedule()),
    "ske-base-rank": Preset(_BASE, Schedule(loss="rank")),
    "ske-large-cls": Preset(_LARGE, Schedule()),
    "ske-large-rank": Preset(_LARGE, Schedule(loss="rank")),
    # The paper uses GloVe and gives neither sizes nor a rate; 5e-5 is a rate for fine-tuning.
    "ske-rnn-cls": Preset(
        replace(_BASE, contextual=False, table_width=300, width=300),
        Schedule(learning_rate=1e-3, table_learning_rate=1e-3),
    ),
    "bert-base-pair": Preset(replace(_BASE, unit="pair", interaction="none"), Schedule(micro_batch=1, batch_size=2)),
}
