"""BERT-Base-Pair, the baseline of Mu et al.: the encoder reads the text again for every candidate.

Each input is the text, then the phrase as a second segment; the first position's vector is classified.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.checkpoint import checkpoint

_PAIRS_AT_ONCE = 8


class PairNetwork(nn.Module):
    def __init__(self, transformer: Any) -> None:
        super().__init__()
        self.transformer = transformer
        self.output = nn.Linear(transformer.config.hidden_size, 1)

    def forward(self, *inputs: Tensor) -> Tensor:
        pieces, word_begin, word_end, _, begin, end, phrase, features, _, sizes = inputs
        logits = torch.zeros(features.shape[:2], device=features.device)
        for row, (length, words, spans, phrases) in enumerate(sizes.tolist()):
            text = pieces[row, :length]
            closing = text[word_end[row, words - 1] :]
            numbers = phrase[row, :spans].tolist()
            pairs = []
            for span in map(numbers.index, range(phrases)):
                inside = slice(word_begin[row, begin[row, span]], word_end[row, end[row, span] - 1])
                pairs.append(torch.cat([text, text[inside], closing]))
            # Checkpointed: the activations of a whole document's pairs would not fit in memory.
            logits[row, :phrases] = torch.cat(
                [
                    checkpoint(self._score, pairs[at : at + _PAIRS_AT_ONCE], length, use_reentrant=False)
                    for at in range(0, phrases, _PAIRS_AT_ONCE)
                ]
            )
        return logits

    def _score(self, pairs: list[Tensor], text_length: int) -> Tensor:
        mask = pad_sequence([torch.ones_like(pair) for pair in pairs], batch_first=True)
        inputs = {"input_ids": pad_sequence(pairs, batch_first=True), "attention_mask": mask}
        if getattr(self.transformer.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = mask * (torch.arange(mask.shape[1], device=mask.device) >= text_length)
        logits: Tensor = self.output(self.transformer(**inputs)[0][:, 0])
        return logits[:, 0].float()
