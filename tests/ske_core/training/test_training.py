import math
from dataclasses import replace

import numpy as np
import pytest
import torch

from ske_core.documents import Document
from ske_core.errors import SkeError
from ske_core.model.combiner import combine
from ske_core.model.folder import ModelFolder
from ske_core.model.settings import PRESETS, Schedule
from ske_core.rankers.span import load_in_torch
from ske_core.training.card import Provenance
from ske_core.training.combiner import fit_combiner
from ske_core.training.corpus import Corpus
from ske_core.training.dev import DevSet
from ske_core.training.losses import total_loss
from ske_core.training.span import Job, train_span_model
from tests.support.corpus import documents

DOCUMENTS = documents()[:4]


class Killed(Exception):
    pass


def train(job, report=lambda _: None):
    return train_span_model(job, DOCUMENTS, DOCUMENTS, lambda _: None, report)


def job_of(encoder, output, preset="ske-fast", **changes):
    return Job(
        PRESETS[preset].changed({"encoder": str(encoder), **changes}), output, Provenance("m", "", ""), device="cpu"
    )


def test_the_losses_are_the_papers_equations():
    logits = torch.logit(torch.tensor([[0.8, 0.6, 0.1, 0.9]]))
    gold, real = torch.tensor([[True, False, False, False]]), torch.tensor([[True, True, True, False]])
    cross_entropy = -(10 * math.log(0.8) + math.log(0.4) + math.log(0.9))
    assert total_loss(logits, gold, real, Schedule()).item() == pytest.approx(cross_entropy)
    assert total_loss(logits, gold, real, Schedule(loss="rank")).item() == pytest.approx(0.5 - (0.8 - 0.6))


@pytest.mark.parametrize("preset", ["ske-fast", "ske-base-rank"])
def test_a_tiny_set_is_learnt_and_the_saved_model_knows_it(tiny_encoder, tmp_path, preset):
    rates = {"learning_rate": 5e-3, "encoder_learning_rate": 5e-3, "dropout": 0, "augment": False}
    result = train(job_of(tiny_encoder, tmp_path, preset, passes=60, **rates))
    assert result.f1_at_5 > 0.8
    assert DevSet(DOCUMENTS).measure(load_in_torch(ModelFolder.open(tmp_path), "cpu")).f1_at_5 > 0.75


def test_a_resumed_run_ends_with_an_unbroken_runs_weights(tiny_encoder, tmp_path):
    job = job_of(tiny_encoder, tmp_path / "broken", passes=4, batch_size=2)

    def kill(progress):
        if progress.step == 5:
            raise Killed

    with pytest.raises(Killed):
        train(job, kill)
    with pytest.raises(SkeError, match="not a finished model folder"):
        ModelFolder.open(job.output)
    with pytest.raises(SkeError, match="other data or settings"):
        train(replace(job, seed=1))
    steps = []
    train(job, lambda progress: steps.append(progress.step))
    train(replace(job, output=tmp_path / "unbroken"))
    assert steps == [5, 6, 7, 8]
    assert ModelFolder.open(job.output).fingerprint() == ModelFolder.open(tmp_path / "unbroken").fingerprint()


def test_the_best_checkpoint_is_kept_not_the_last(tiny_encoder, tmp_path):
    measured = []
    job = job_of(tiny_encoder, tmp_path, passes=12, learning_rate=0.3, warmup=0.9)
    result = train(job, lambda progress: measured.append(progress.dev_f1))
    assert result.f1_at_5 == max(measured) > measured[-1]


def test_an_anchor_blends_the_start_into_the_result(tiny_encoder, tmp_path):
    job = job_of(tiny_encoder, tmp_path / "start", passes=1, learning_rate=0.05)
    train(job)
    for name, anchor in (("free", 0.0), ("anchored", 0.25)):
        train(replace(job, output=tmp_path / name, init=ModelFolder.open(job.output), anchor=anchor))
    start, free, anchored = (
        ModelFolder.open(tmp_path / name).arrays("network")["head.hidden.weight"].astype(float)
        for name in ("start", "free", "anchored")
    )
    assert np.abs(free - start).max() > 0.02
    assert anchored == pytest.approx(0.25 * start + 0.75 * free, abs=1e-3)


def test_the_census_says_what_cannot_be_learnt():
    gold = ("soil erosion", "quickly", "agriculture")
    corpus = Corpus(
        [Document("a", {"text": "Soil erosion spreads quickly."}, gold), Document("b", {"text": "Rain"})], "wide"
    )
    assert corpus.census == {"documents": 2, "gold": 3, "absent": 1, "missed": 1, "unusable": 1}
    assert len(corpus) == 1


def test_the_combiner_learns_which_evidence_counts():
    rows = np.random.default_rng(0).normal(5, 3, (2000, 4)).astype(np.float32)
    gold = rows[:, 2] > 8
    assert np.mean((combine(rows, fit_combiner([(rows, gold)])) > 0.5) == gold) > 0.98
