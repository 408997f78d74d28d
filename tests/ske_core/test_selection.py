import numpy as np
import pytest

from ske_core.documents import Ranking
from ske_core.errors import UsageError
from ske_core.selection import Selection, select
from ske_core.text.keys import phrase_key
from tests.support.corpus import tagged

DOCUMENT = tagged("Neural/JJ Networks/NNS (/-LRB- NNs/NNS )/-RRB- beat/VB trees/NNS ;/: neural/JJ networks/NNS win/VB")
SCORES = {"neural networks": 0.9, "networks": 0.7, "NNs": 0.5, "trees": 0.2}


def chosen(top_k=10, **options):
    by_key = {phrase_key(text): score for text, score in SCORES.items()}
    ranking = Ranking(DOCUMENT.spans, np.array([by_key[key] for key in DOCUMENT.spans.keys]))
    return select(DOCUMENT, ranking, Selection.of(top_k, 0.6, **options))


@pytest.mark.parametrize(
    ("options", "texts"),
    [
        ({}, ["neural networks", "networks", "NNs", "trees"]),
        ({"top_k": 2, "stop_phrases": ["NETWORK"]}, ["neural networks", "NNs"]),
        ({"min_score": 0.5}, ["neural networks", "networks", "NNs"]),
        ({"min_score": "auto"}, ["neural networks", "networks"]),
        ({"min_words": 2}, ["neural networks"]),
        ({"max_words": 1}, ["networks", "NNs", "trees"]),
        ({"vocabulary": ["tree", "Neural-Network", "forest"]}, ["neural networks", "trees"]),
        ({"vocabulary": []}, []),
        ({"merge_similar": True}, ["neural networks", "trees"]),
    ],
)
def test_options_choose_among_the_ranked_phrases(options, texts):
    assert [phrase.text for phrase in chosen(**options)] == texts


def test_a_merged_acronym_brings_its_occurrences():
    text = DOCUMENT.document.fields["text"]
    places = chosen(merge_similar=True)[0].occurrences
    assert [text[at.start : at.end] for at in places] == ["Neural Networks", "NNs", "neural networks"]


def test_stop_phrases_come_from_a_file_as_windows_saves_it(tmp_path):
    (tmp_path / "stop.txt").write_bytes(b"\xef\xbb\xbftree\r\n\r\nneural network")
    assert [phrase.text for phrase in chosen(stop_phrases=tmp_path / "stop.txt")] == ["networks", "NNs"]


@pytest.mark.parametrize(
    "options",
    [{"top_k": 0}, {"min_words": 3, "max_words": 2}, {"min_score": float("nan")}, {"stop_phrases": "trees"}],
)
def test_senseless_options_are_refused(options):
    with pytest.raises(UsageError):
        chosen(**options)
