"""The span network.

Mu, Yu, Wang et al. 2020, "Keyphrase Extraction with Span-based Feature Representations": encode the text once, run
a BiLSTM over its tokens, build each candidate's vector from its two ends, let the candidates see each other, and
score them. Every network here takes the tensors of `windows.INPUTS` and gives a logit for each phrase.
"""

from typing import Any

import torch
from torch import Tensor, nn

from ske_core.model.features import PHRASE_FEATURES, RELATIVES, TRAIT_VALUES
from ske_core.model.layers import BiLstm, group_max, group_pools, mask_of, mean_of, range_means, take, unpadded
from ske_core.model.prior import PRIOR_FEATURES
from ske_core.model.settings import Architecture

LOWEST = -1e4


class WordEncoder(nn.Module):
    """A vector for each word, from the transformer, the static table or both, through the token BiLSTM."""

    def __init__(self, settings: Architecture, transformer: Any, vocabulary: int, dropout: float) -> None:
        super().__init__()
        self.width: int = settings.width or transformer.config.hidden_size
        self.transformer = transformer
        self.table = nn.Embedding(vocabulary, settings.table_width) if settings.table_width else None
        self.from_table = _resize(settings.table_width or self.width, self.width)
        self.from_transformer = _resize(transformer.config.hidden_size if transformer else self.width, self.width)
        self.traits = nn.Embedding(TRAIT_VALUES, self.width) if settings.word_traits else None
        if self.traits is not None:
            nn.init.normal_(self.traits.weight, std=0.1)
        self.context = BiLstm(self.width, self.width // 2)
        self.residual = settings.unit == "phrase"
        self.dropout = nn.Dropout(dropout)

    def forward(self, pieces: Tensor, begin: Tensor, end: Tensor, traits: Tensor, sizes: Tensor) -> Tensor:
        sources = []
        if self.table is not None:
            sources.append(self.dropout(self.from_table(self.table(pieces))))
        if self.transformer is not None:
            mask = None if unpadded() else mask_of(sizes[:, 0], pieces).long()
            sources.append(self.from_transformer(self.transformer(input_ids=pieces, attention_mask=mask)[0]))
        words = range_means(sum(sources[1:], sources[0]), begin, end)
        if self.traits is not None:
            words = sum(map(self.traits, traits.unbind(dim=2)), words)
        context: Tensor = self.context(words, sizes[:, 1])
        return words + context if self.residual else context


class PhraseEncoder(nn.Module):
    """A vector for each distinct phrase, from all its occurrences, the document, its features and its relatives."""

    def __init__(self, settings: Architecture, width: int) -> None:
        super().__init__()
        used = [settings.phrase_features] * PHRASE_FEATURES + [settings.prior] * PRIOR_FEATURES
        self.used: Tensor
        self.register_buffer("used", torch.tensor(used).float(), persistent=False)
        self.span = nn.Linear(5 * width, width)
        self.features = nn.Linear(len(used), width // 2)
        self.phrase = nn.Linear(2 * width + width // 2, width)
        self.document = nn.Linear(width, width)
        self.as_relative = nn.Linear(width, width // RELATIVES) if settings.relatives else None
        self.from_relatives = nn.Linear(width // RELATIVES * RELATIVES, width) if settings.relatives else None

    def forward(
        self,
        words: Tensor,
        begin: Tensor,
        end: Tensor,
        phrase: Tensor,
        features: Tensor,
        relatives: Tensor,
        sizes: Tensor,
    ) -> Tensor:
        document = mean_of(words, sizes[:, 1])
        first, last, mean = take(words, begin), take(words, (end - 1).clamp(min=0)), range_means(words, begin, end)
        spans = self.span(torch.cat([first, last, first * last, mean, mean * document], dim=-1)).relu()
        pools = group_pools(spans, phrase, sizes[:, 2], features.shape[1])
        parts = [*pools, self.features(features * self.used).relu()]
        phrases: Tensor = (self.phrase(torch.cat(parts, dim=-1)) + self.document(document)).relu()
        if self.as_relative is not None and self.from_relatives is not None:
            index = relatives.flatten(1)
            seen = take(self.as_relative(phrases), index.clamp(min=0)) * (index >= 0)[..., None].to(phrases.dtype)
            phrases = (phrases + self.from_relatives(seen.reshape(seen.shape[0], -1, seen.shape[2] * RELATIVES))).relu()
        return phrases


class Head(nn.Module):
    """Lets a document's candidates see each other, then gives each a logit.

    One logit serves both of the paper's heads: a softmax over two outputs is the sigmoid of their difference.
    """

    def __init__(self, interaction: str, inputs: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.lstm = BiLstm(inputs, inputs // 2) if interaction == "lstm" else None
        self.pooled = nn.Linear(inputs, hidden) if interaction == "pool" else None
        self.hidden = nn.Linear(2 * inputs if interaction == "pool" else inputs, hidden)
        self.dropout = nn.Dropout(dropout / 2)
        self.output = nn.Linear(hidden, 1)
        nn.init.constant_(self.output.bias, -3.0)

    def forward(self, rows: Tensor, sizes: Tensor) -> Tensor:
        if self.lstm is not None:
            rows = self.lstm(rows, sizes)
        if self.pooled is not None:
            pool = rows.masked_fill(~mask_of(sizes, rows)[..., None], LOWEST).amax(dim=1, keepdim=True)
            hidden = self.hidden(torch.cat([rows, rows * pool], dim=-1)) + self.pooled(pool)
        else:
            hidden = self.hidden(rows)
        with torch.autocast(rows.device.type, enabled=False):  # Half-precision logits would tie.
            logits: Tensor = self.output(self.dropout(hidden.relu()).float())
        return logits


class SpanNetwork(nn.Module):
    def __init__(self, settings: Architecture, transformer: Any, vocabulary: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.words = WordEncoder(settings, transformer, vocabulary, dropout)
        width = self.words.width
        self.phrases = PhraseEncoder(settings, width) if settings.unit == "phrase" else None
        self.head = Head(settings.interaction, width if self.phrases else 4 * width, width, dropout)

    def forward(self, *inputs: Tensor) -> Tensor:
        pieces, word_begin, word_end, traits, begin, end, phrase, features, relatives, sizes = inputs
        words = self.words(pieces, word_begin, word_end, traits, sizes)
        if self.phrases is not None:
            phrases = self.phrases(words, begin, end, phrase, features, relatives, sizes)
            by_phrase: Tensor = self.head(phrases, sizes[:, 3])[..., 0]
            return by_phrase
        logits = self.head(span_ends(words, begin, end), sizes[:, 2])
        logits = logits.masked_fill(~mask_of(sizes[:, 2], begin)[..., None], LOWEST)
        return group_max(logits, phrase, torch.full_like(features[..., :1], LOWEST))[..., 0]


def span_ends(words: Tensor, begin: Tensor, end: Tensor) -> Tensor:
    """The paper's 4d vector: both ends, their product, and each direction's change across the span."""
    first, last = take(words, begin), take(words, (end - 1).clamp(min=0))
    forwards, backwards = (last - first).chunk(2, dim=-1)
    return torch.cat([first, last, first * last, forwards, -backwards], dim=-1)


def _resize(inputs: int, outputs: int) -> nn.Module:
    return nn.Identity() if inputs == outputs else nn.Linear(inputs, outputs)
