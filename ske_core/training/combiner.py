"""Fits the network that joins a long text's windows (`ske_core.model.combiner`)."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

import numpy as np
import torch
from torch import nn

from ske_core.candidates import prepare
from ske_core.documents import Bools, Document, Floats, TaggedDocument
from ske_core.errors import InputError
from ske_core.evaluation.gold import gold_labels
from ske_core.model.combiner import evidence
from ske_core.model.folder import CARD, Arrays, ModelFolder
from ske_core.model.span_model import SpanModel
from ske_core.rankers.span import SpanRanker, load

MAX_LONG_DOCUMENTS = 500
_OPENINGS = (3_500, 9_000)
"""Each document is also shown cut to these many characters, since most long texts are shorter than a paper."""
_HIDDEN, _STEPS, _BATCH = 12, 1500, 4096


def refit_combiner(folder: ModelFolder, documents: Iterable[Document], device: str = "auto", seed: int = 0) -> None:
    """Fit a trained model's combiner on long labelled documents, and store it in the model's folder."""
    model = SpanModel.read(folder)
    weights = fit_combiner(combiner_examples(model, load(folder, device), documents), seed)
    replace(model, combiner=weights).write(folder.path, folder.arrays("network"), folder.text(CARD))


def combiner_examples(
    model: SpanModel, ranker: SpanRanker, documents: Iterable[Document]
) -> list[tuple[Floats, Bools]]:
    """The evidence and labels of each text that takes more than one window."""
    texts: Iterable[TaggedDocument] = (
        prepare(text, model.architecture.pattern)
        for document in islice(documents, MAX_LONG_DOCUMENTS)
        for text in (document, *(_opening(document, size) for size in _OPENINGS))
    )
    return [
        (evidence(tagged, windows, model.prior), gold_labels(tagged.document, tagged.spans.keys))
        for tagged, windows in ranker.read(texts)
        if len(windows) > 1
    ]


def fit_combiner(examples: list[tuple[Floats, Bools]], seed: int = 0) -> Arrays:
    if not any(gold.any() for _, gold in examples):
        raise InputError("no long document has both gold keyphrases and more text than the encoder's window")
    torch.manual_seed(seed)
    rows, gold = (torch.from_numpy(np.concatenate(part)) for part in zip(*examples, strict=True))
    mean, spread = rows.mean(dim=0), rows.std(dim=0) + 1e-3
    rows, gold = (rows - mean) / spread, gold.float()
    hidden, output = nn.Linear(rows.shape[1], _HIDDEN), nn.Linear(_HIDDEN, 1)
    nn.init.constant_(output.bias, -4.0)
    optimizer = torch.optim.AdamW([*hidden.parameters(), *output.parameters()], weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 2e-2, total_steps=_STEPS)
    for _ in range(_STEPS):
        batch = torch.randint(len(rows), (_BATCH,))
        loss = nn.functional.binary_cross_entropy_with_logits(output(hidden(rows[batch]).tanh())[:, 0], gold[batch])
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()
        schedule.step()
    weight = hidden.weight / spread
    parts = {"hidden": weight, "hidden_bias": hidden.bias - weight @ mean, "output": output.weight[0]}
    return {name: value.detach().numpy() for name, value in (parts | {"output_bias": output.bias}).items()}


def _opening(document: Document, size: int) -> Document:
    fields = {}
    for name, text in document.fields.items():
        fields[name], size = text[:size], max(size - len(text), 0)
    return Document(document.id, fields, document.gold)
