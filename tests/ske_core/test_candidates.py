import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ske_core.candidates import MAX_TOKENS, stands_alone
from ske_core.text.keys import phrase_key
from tests.support.corpus import RECORDS, prepared, span_texts, tagged


def test_nested_phrases_are_separate_candidates():
    assert span_texts(tagged("a/DT weighted/VBN ranking/VBG algorithm/NN")) == [
        *("weighted ranking", "weighted ranking algorithm", "ranking", "ranking algorithm", "algorithm")
    ]


@given(st.lists(st.sampled_from(["JJ", "VBN", "VBG", "NN", "NNS", "DT", "CD"]), min_size=1, max_size=10))
def test_the_paper_pattern_is_the_papers_regular_expression(tags):
    spans = tagged(" ".join(f"word/{tag}" for tag in tags), "paper").spans
    pattern = re.compile("((JJ|VBG|VBN) )*((NN|NNS|VBG) )+")
    ranges = [(begin, end) for begin in range(len(tags)) for end in range(begin + 1, len(tags) + 1)]
    expected = [(b, e) for b, e in ranges if e - b <= MAX_TOKENS and pattern.fullmatch(" ".join(tags[b:e]) + " ")]
    assert list(zip(spans.begin, spans.end, strict=True)) == expected
    inside = [any(b <= begin and end <= e and e - b > end - begin for b, e in expected) for begin, end in expected]
    assert (~stands_alone(spans.begin, spans.end)).tolist() == inside


@pytest.mark.parametrize("text", ["type/NN 2/CD diabetes/NN", "quality/NN of/IN service/NN", "Web/NN 2.0/CD"])
def test_the_wide_pattern_adds_numbers_and_of(text):
    whole = " ".join(tagged(text).tokens.words)
    assert whole in span_texts(tagged(text))
    assert whole not in span_texts(tagged(text, "paper"))


def test_a_letter_after_a_noun_is_a_name_and_auxiliaries_are_not_gerunds():
    assert "type I errors" in span_texts(tagged("type/NN I/PRP errors/NNS"))
    assert span_texts(tagged("data/NN I/PRP had/VBD been/VBN having/VBG")) == ["data"]


def test_a_mistagged_occurrence_is_still_found():
    document = tagged("power/NN control/NN helps/VBZ the/DT power/NN controls/VBZ")
    assert "power controls" in span_texts(document)
    assert "controls" not in span_texts(document)


def test_each_span_has_the_key_of_its_text():
    text = " ".join(record["abstract"] for record in RECORDS) + " Real time, real-time and TCP/IP in C++."
    document = prepared(text)
    tokens, spans = document.tokens, document.spans
    written = [text[start:end] for start, end in zip(tokens.start[spans.begin], tokens.end[spans.end - 1], strict=True)]
    assert [spans.keys[phrase] for phrase in spans.phrase] == list(map(phrase_key, written))
    assert list(dict.fromkeys(map(phrase_key, written))) == spans.keys
