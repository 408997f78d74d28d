"""A span model as data: all that is stored, and nothing that needs torch."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ske_core.candidates import MAX_TOKENS
from ske_core.errors import ModelError
from ske_core.model.folder import CARD, TOKENIZER, Arrays, ModelFolder, write_model
from ske_core.model.pieces import MAX_PIECES_A_WORD, Pieces
from ske_core.model.prior import Prior
from ske_core.model.settings import Architecture, Schedule
from ske_core.model.windows import WindowCutter

KIND = "span"


@dataclass(frozen=True, slots=True, eq=False)
class SpanModel:
    architecture: Architecture
    schedule: Schedule
    encoder_config: dict[str, Any]
    max_pieces: int
    tokenizer: str
    prior: Prior
    combiner: Arrays
    """The weights that join a long text's windows; empty for the fixed rule."""
    cutoff: float
    """The minimum score that gave the best F1 on the dev documents."""

    @classmethod
    def read(cls, folder: ModelFolder) -> "SpanModel":
        settings = folder.settings
        try:
            tokenizer = folder.text(TOKENIZER)
            json.loads(tokenizer)  # The tokenizers library reports a broken file as a bare Exception.
            return cls(
                architecture=Architecture(**settings["architecture"]),
                schedule=Schedule(**settings["schedule"]),
                encoder_config=settings["encoder_config"],
                max_pieces=settings["max_pieces"],
                tokenizer=tokenizer,
                prior=Prior(**folder.arrays("prior")),
                combiner=folder.arrays("combiner"),
                cutoff=settings["cutoff"],
            )
        except (KeyError, TypeError, OSError, ValueError) as error:
            raise ModelError(f"{folder.path}: the model is damaged ({error!r}); copy it again") from error

    def write(self, path: Path, network: Arrays, card: str) -> None:
        settings = {
            "architecture": asdict(self.architecture),
            "schedule": asdict(self.schedule),
            "max_pieces": self.max_pieces,
            "cutoff": self.cutoff,
            "encoder_config": self.encoder_config,
        }
        groups = {"network": network, "prior": asdict(self.prior), "combiner": self.combiner}
        write_model(path, KIND, settings, groups, {TOKENIZER: self.tokenizer, CARD: card})

    def needs_hub(self, folder: ModelFolder) -> bool:
        """Whether the folder holds only the tuned layers: an encoder stored whole has its table of word pieces."""
        vocabulary = self.encoder_config["vocab_size"]
        stored = (shape[0] for name, shape in folder.shapes().items() if ".transformer." in name and len(shape) == 2)
        return self.architecture.contextual and vocabulary not in stored

    def cutter(self) -> WindowCutter:
        room_for_phrase = MAX_TOKENS * MAX_PIECES_A_WORD + 2 if self.architecture.unit == "pair" else 0
        return WindowCutter(Pieces(self.tokenizer), self.prior, self.max_pieces - room_for_phrase)
