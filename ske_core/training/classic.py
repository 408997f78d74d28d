"""Fits a classic ranker from labelled documents and writes its folder."""

from collections.abc import Callable, Iterable
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

import numpy as np

from ske_core.candidates import prepare
from ske_core.documents import Document
from ske_core.errors import InputError
from ske_core.evaluation.gold import gold_labels
from ske_core.files import write_file
from ske_core.model.folder import CARD, ModelFolder, check_writable, write_model
from ske_core.rankers.statistics import FittedRanker, Learner, statistics
from ske_core.training.card import Provenance, describe_gold, model_card
from ske_core.training.corpus import Corpus
from ske_core.training.dev import DevResult, DevSet

KINDS = ("tfidf", "kea", "maui", "naive-bayes", "maxent")
_MAX_PHRASES = 600_000
"""The classifiers have few parameters, so a random sample of documents with this many phrases fits them."""


def train_classic(
    kind: str,
    output: Path,
    provenance: Provenance,
    train: Iterable[Document],
    dev: Iterable[Document],
    say: Callable[[str], None],
    seed: int = 0,
) -> DevResult:
    check_writable(output)
    learner: Learner = import_module(f"ske_core.rankers.{kind.replace('-', '_')}").LEARNER
    dev_set, corpus = DevSet(dev), Corpus(train, "wide")
    say(describe_gold(corpus.census))
    rows, labels, size = [], [], 0
    for index in np.random.default_rng(seed).permutation(len(corpus)).tolist():
        tagged = prepare(corpus.document(index))
        labels.append(gold_labels(tagged.document, tagged.spans.keys))
        rows.append(learner.columns(statistics(tagged, corpus.prior, len(corpus), labels[-1])))
        if (size := size + len(labels[-1])) >= _MAX_PHRASES:
            break
    gold = np.concatenate(labels)
    if gold.all():
        raise InputError("every candidate of the training documents is gold; there is nothing to tell apart")
    groups = {"classifier": learner.fit(np.concatenate(rows), gold, seed), "prior": asdict(corpus.prior)}
    write_model(output, kind, {"documents": len(corpus)}, groups, {})
    result = dev_set.measure(FittedRanker(ModelFolder.open(output), learner))
    write_file(output / CARD, model_card(provenance, f"The `{kind}` baseline.", corpus.census, result).encode())
    return result
