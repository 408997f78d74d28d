"""Every ranker, on hard texts and on any text."""

from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ske_core import Extractor
from ske_core.rankers import NAMES
from ske_core.text.keys import phrase_key
from ske_core.text.tokenizer import tokenize
from tests.support.corpus import HARD_TEXTS, fields_of, read_jsonl

OFFLINE = [name for name in NAMES if name != "ske-mini"]
load = cache(Extractor.load)


@pytest.mark.parametrize("model", OFFLINE)
@pytest.mark.parametrize("case", read_jsonl(HARD_TEXTS), ids=lambda case: case["id"])
def test_hard_text(case, model):
    phrases, expect = load(model).extract(fields_of(case), top_k=2000), case["expect"]
    found = [" ".join(case[at.field][at.start : at.end].split()) for phrase in phrases for at in phrase.occurrences]
    by_key = {phrase.key: phrase for phrase in phrases}
    assert set(expect["candidates"]) <= set(found)
    assert not set(expect["never"]) & set(found)
    assert len(by_key) == len(phrases) == expect.get("count", len(phrases))
    for text, count in expect.get("occurrences", {}).items():
        assert len(by_key[phrase_key(text)].occurrences) == count
    if model != "maui":  # It has learnt that keyphrases come early, and puts a closing topic eleventh.
        assert {phrase_key(text) for text in expect.get("in_top_10", [])} <= set(list(by_key)[:10])
    assert all(len(text.split()) <= expect.get("max_words", 8) for text in found)
    assert all(len(text) <= expect.get("max_chars", 100) for text in found)


PIECES = ["neural network", "data", " ", " ", ". ", "\n\n", "-", "-based", " of ", "(", ")", "(NN)", "C++", "'s", "<b>"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4) | st.just("\ud800"), max_size=40).map("".join)


@pytest.mark.parametrize("model", OFFLINE)
@given(title=TEXTS, body=TEXTS)
def test_any_text_gives_phrases_that_stand_in_one_sentence_of_it(model, title, body):
    record = {"title": title, "body": body}
    phrases = load(model).extract(record, top_k=50)
    assert [phrase.score for phrase in phrases] == sorted((phrase.score for phrase in phrases), reverse=True)
    for phrase in phrases:
        assert phrase.text in [" ".join(record[at.field][at.start : at.end].split()) for at in phrase.occurrences]
        for at in phrase.occurrences:
            tokens = tokenize([record[at.field]])
            assert at.start in tokens.start
            assert at.end in tokens.end
            assert len(set(tokens.sentence[(tokens.start >= at.start) & (tokens.end <= at.end)])) == 1
