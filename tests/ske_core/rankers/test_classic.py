from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier

from ske_core.extraction import extract
from ske_core.rankers import maui
from ske_core.rankers.buap import Buap
from ske_core.rankers.pagerank import pagerank
from ske_core.rankers.sequences import maximal_frequent_sequences
from ske_core.rankers.textrank import TextRank
from ske_core.selection import Selection
from tests.support.corpus import tagged


def ranked(ranker, text, top_k=15):
    return [phrase.text for phrase in next(extract(ranker, [tagged(text)], Selection(top_k)))]


def test_pagerank_solves_a_star():
    # centre = .15 + .85 * 2 leaf, and leaf = .15 + .85 * centre / 2
    links = np.array([[0, 1, 1], [1, 0, 0], [1, 0, 0]])
    assert pagerank(links.dot, 3) == pytest.approx([54 / 37, 57 / 74, 57 / 74], abs=1e-5)


@given(st.lists(st.lists(st.integers(-1, 2), min_size=1, max_size=7), min_size=1, max_size=6), st.integers(1, 3))
def test_maximal_frequent_sequences_are_those_of_the_definition(sentences, threshold):
    stands_in = defaultdict(set)
    for number, words in enumerate(sentences):
        for gram in (tuple(words[at : at + size]) for at in range(len(words)) for size in range(1, 5)):
            stands_in[gram].add(number)
    frequent = {gram for gram, found in stands_in.items() if len(found) >= threshold and -1 not in gram}
    expected = frequent - {part for gram in frequent for part in (gram[1:], gram[:-1])}
    words, sentence = np.concatenate(sentences), np.repeat(np.arange(len(sentences)), list(map(len, sentences)))
    begin, length, number = maximal_frequent_sequences(words, sentence, threshold, 4)
    found = {(tuple(words[at : at + size]), label) for at, size, label in zip(begin, length, number, strict=True)}
    assert {gram for gram, _ in found} == expected
    assert len(found) == len(set(number)) == len(expected)


PAPER = "graph/NN cut/NN (/-LRB- GC/NN )/-RRB- ./. " + 2 * (
    "soil/NN water/NN ,/, rain/NN ./. rain/NN ,/, wind/NN speed/NN sensor/NN ./. rain/NN ,/, heat/NN ./. "
)


def test_buap_gives_acronyms_then_trigrams_unigrams_and_bigrams():
    assert ranked(Buap(acronyms=1, unigrams=1), PAPER, 6) == [
        "graph cut",
        "GC",
        "wind speed sensor",
        "rain",
        "soil water",
        "heat",
    ]


def test_buaps_third_run_gives_bigrams_twice_the_places():
    words = [f"{first}{second}x" for first in "bcdfg" for second in "aeiouy"]
    text = 2 * (
        "".join(f"{word}/NN ./. " for word in words[:12]) + "".join(f"big/JJ {word}/NN ./. " for word in words[12:])
    )
    bigrams = [sum(" " in phrase for phrase in ranked(Buap(True, factor, 2, unigrams=11), text)) for factor in (1, 2)]
    assert bigrams == [4, 8]


def test_textrank_prefers_whole_phrases_around_the_best_linked_word():
    text = "soil/NN water/NN ./. water/NN quality/NN ./. water/NN level/NN ./. wind/NN speed/NN"
    assert ranked(TextRank(), text, 4) == ["soil water", "water quality", "water level", "wind speed"]


def test_mauis_stored_trees_predict_as_scikit_learns():
    rows = np.random.default_rng(0).random((500, 8), np.float32)
    gold = rows[:, 0] + rows[:, 3] > 1.2
    forest = RandomForestClassifier(10, max_depth=12, min_samples_leaf=2, max_features=None, random_state=1)
    expected = forest.fit(rows, gold).predict_proba(rows)[:, 1]
    assert maui.LEARNER.predict(rows, maui.LEARNER.fit(rows, gold, 1)) == pytest.approx(expected, abs=1e-6)
