from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ske_core.model import prior
from ske_core.model.features import phrase_features
from ske_core.model.prior import PriorCounter
from ske_core.model.span_model import SpanModel
from ske_core.model.windows import MIN_WINDOW
from ske_core.rankers import Model
from tests.support.corpus import prepared, tagged

CUTTER = SpanModel.read(Model.find("ske-fast").folder).cutter()


@given(
    st.lists(st.sampled_from(["data", "network", "the", ".", "q1x9z7w5k3j8v2b6"]), max_size=150),
    st.integers(MIN_WINDOW, 400),
)
def test_windows_hold_every_span_whole_and_fit_the_encoder(words, limit):
    document = prepared(" ".join(f"{word}{at}" if len(word) > 9 else word for at, word in enumerate(words)))
    windows = list(replace(CUTTER, limit=limit + 2).cut(document))
    assert {phrase for window in windows for phrase in window.phrases} == set(range(len(document.spans.keys)))
    assert sum(len(window.span_begin) for window in windows) >= len(document.spans.begin)
    assert all(len(window.pieces) <= limit + 2 and window.span_end.max() <= len(window.word_end) for window in windows)


def test_a_phrase_knows_its_count_and_its_relatives():
    spans = tagged("soil/NN water/NN ,/, soil/NN water/NN ,/, rain/NN water/NN ,/, water/NN").spans
    features, relatives = phrase_features(spans.begin, spans.end, spans.phrase, np.zeros(10, bool))
    related = {
        key: [spans.keys[at] if at >= 0 else None for at in row] for key, row in zip(spans.keys, relatives, strict=True)
    }
    assert related["water"] == ["soil water", None, None, None]
    assert related["rain water"] == [None, None, "water", "rain"]
    water = features[spans.keys.index("water")]
    assert (water[0], water[6], water[9]) == pytest.approx((np.log(4), 1 / 4, 2 / 4))  # count, alone, enclosed


def test_a_training_document_is_left_out_of_its_own_prior():
    counter = PriorCounter()
    for gold in (True, True, False, False):
        counter.add(["soil", "rain"][: 1 + gold], np.array([gold, False][: 1 + gold]))
    counts = counter.result().counts
    assert np.array(counts(["soil", "rain", "new"])).tolist() == [[4, 0, 0], [2, 0, 0]]
    assert np.array(counts(["soil"], own_gold=np.array([True]))).tolist() == [[3], [1]]


def test_counting_forgets_rare_phrases_to_stay_bounded(monkeypatch):
    monkeypatch.setattr(prior, "_MAX_PHRASES", 50)
    monkeypatch.setattr(prior, "_MERGE_EVERY", 20)
    counter = PriorCounter()
    for number in range(500):
        counter.add(["common", f"rare {number}"], np.array([True, False]))
        assert len(counter._prior.hashes) <= 50
    assert counter.result().counts(["common"])[0].tolist() == [500]
