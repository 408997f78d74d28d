"""Trains the tagger from sentences with Penn Treebank tags."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save
from torch import Tensor, nn

from ske_core.files import write_file
from ske_core.text.tagger import BOUNDARY, REACH, TAGS, WIDTHS, Tagger, word_features
from ske_core.text.tokenizer import tokenize

Sentence = tuple[list[str], list[str]]

_UNLABELLED = -100
_TAG_IDS = {tag: index for index, tag in enumerate(TAGS)} | {
    extra: TAGS.index(tag) for extra, tag in {"HYPH": ":", "NFP": "SYM", "ADD": "SYM", "AFX": "JJ"}.items()
}
_SENTENCES_A_STEP = 64
_features = cache(word_features)


class _Network(nn.Module):
    def __init__(self, features: int, width: int = 48, hidden: int = 96) -> None:
        super().__init__()
        self.table = nn.EmbeddingBag(features + 1, width, mode="sum", padding_idx=0)
        nn.init.normal_(self.table.weight[1:], std=0.05)
        self.layers = nn.ModuleList([nn.Linear(WIDTHS[0] * width, hidden), nn.Linear(WIDTHS[1] * hidden, hidden)])
        self.output = nn.Linear(hidden, len(TAGS))

    def forward(self, features: Tensor) -> Tensor:
        rows = self.table(features)
        for layer, width in zip(self.layers, WIDTHS, strict=True):
            rows = rows * (torch.rand_like(rows) > 0.15) / 0.85
            rows = layer(torch.cat([rows[at : len(rows) - width + 1 + at] for at in range(width)], dim=1)).relu()
        scores: Tensor = self.output(rows)
        return scores


def train_tagger(sentences: Iterable[Sentence], output: Path, passes: int = 12, seed: int = 0) -> None:
    """Fit a tagger and write its weights to `output`."""
    torch.manual_seed(seed)
    rng = random.Random(seed)
    examples = [_retokenize(words, tags) for words, tags in sentences]
    sample = (word for words, _ in examples for word in [BOUNDARY, *words, *_recase(words, rng)[:2]])
    features = sorted(key for key, count in Counter(f for w in sample for f in _features(w)).items() if count >= 3)
    rows = {feature: row for row, feature in enumerate(features, start=1)}
    rows_of = cache(lambda word: [rows.get(feature, 0) for feature in _features(word)])
    network = _Network(len(features))
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.02, fused=True)
    starts = range(0, len(examples), _SENTENCES_A_STEP)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 6e-3, total_steps=passes * len(starts), pct_start=0.1)
    for _ in range(passes):
        rng.shuffle(examples)
        for start in starts:
            words, tags = [BOUNDARY] * REACH, []
            for sentence, labels in examples[start : start + _SENTENCES_A_STEP]:
                words += _recase(sentence, rng) + [BOUNDARY] * REACH
                tags += labels + [_UNLABELLED] * REACH
            inputs = torch.from_numpy(np.array([rows_of(word) for word in words]))
            inputs[:, 0] *= torch.rand(len(inputs)) > 0.08  # Practice for words that it has never seen.
            loss = nn.functional.cross_entropy(network(inputs), torch.tensor(tags[:-REACH]))
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            optimizer.step()
            schedule.step()
    weights = {name: value.half().numpy() for name, value in network.state_dict().items()}
    write_file(output, save(weights | {"features": np.array(features, np.uint32)}))


def agreement(tagger: Tagger, sentences: Sequence[Sentence]) -> float:
    """The share of tokens, as the sentences split them, that get the sentences' tag."""
    words = [word for sentence, _ in sentences for word in sentence]
    numbers = np.repeat(np.arange(len(sentences)), [len(sentence) for sentence, _ in sentences])
    expected = [_TAG_IDS.get(tag, _UNLABELLED) for _, tags in sentences for tag in tags]
    return float(np.mean(tagger.tag(words, numbers) == expected))


def _recase(words: list[str], rng: random.Random) -> list[str]:
    """Titles and whole records come in other letter cases, and often without a full stop's help."""
    draw = rng.random()
    if draw < 0.06:
        return [word.upper() for word in words]
    if draw < 0.18:
        return [word if len(word) < 4 and draw < 0.13 else word[0].upper() + word[1:] for word in words]
    if draw < 0.24:
        return [word.lower() for word in words]
    return words


def _retokenize(words: list[str], tags: list[str]) -> tuple[list[str], list[int]]:
    """Carry a treebank's tags over to our tokens, which keep hyphenated words and `n't` attached."""
    text, owner = "", []
    for index, word in enumerate(words):
        glued = index == 0 or "HYPH" in tags[index - 1 : index + 1] or word.lower() == "n't"
        piece = word if glued else " " + word
        text += piece
        owner += [index] * len(piece)
    tokens = tokenize([text])
    labels = []
    for word, start, end in zip(tokens.words, tokens.start, tokens.end, strict=True):
        first, last = owner[start], owner[end - 1]
        if word[0] == "-" and word[1:].isalpha():
            tag = "JJ"
        elif text[end : end + 1] == "-" and text[end + 1 : end + 2].isalpha():
            tag = "NN"
        elif word.lower() == "to":  # Newer treebanks tag the preposition IN; the Penn Treebank does not.
            tag = "TO"
        elif first == last:
            tag = tags[first] if word.strip(".") == words[first].strip(".") else ""
        elif "-" in word:
            tag = tags[last] if tags[last].startswith(("NN", "CD")) else "JJ"
        else:
            tag = tags[first]
        labels.append(_TAG_IDS.get(tag, _UNLABELLED))
    return tokens.words, labels
