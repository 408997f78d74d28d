import re

import pytest
from nltk.stem.porter import PorterStemmer

from ske_core.text.acronyms import defined_acronyms
from ske_core.text.keys import coarsen, metric_key, phrase_key
from ske_core.text.language import looks_foreign
from ske_core.text.lemmas import lemma
from ske_core.text.tokenizer import tokenize
from tests.support.corpus import SAMPLE


@pytest.mark.parametrize(
    ("key", "spellings"),
    [
        ("real time system", ["Real-Time Systems", "real time system", "real\u2011time\nsystems"]),
        ("classif", ["classification", "classi\ufb01cation", "classi\u00adfication", "classi-\nfication"]),
        ("alzheim s diseas", ["Alzheimer's disease", "ALZHEIMER\u2019S DISEASE"]),
        ("caf\u00e9", ["caf\u00e9", "cafe\u0301"]),
        ("tcp ip", ["TCP/IP", "tcp/ip"]),
        ("java", ["Java\u2122", "java"]),
    ],
)
def test_spellings_share_a_key(key, spellings):
    assert {phrase_key(text) for text in spellings} == {key}


def test_the_product_tells_languages_apart_and_the_metric_does_not():
    names = ["C", "C++", "C#"]
    assert [phrase_key(name) for name in names] == ["c", "c++", "c#"]
    assert {metric_key(name) for name in names} == {coarsen(phrase_key(name)) for name in names} == {"c"}


@pytest.mark.parametrize(
    ("text", "expansions"),
    [
        ("end-to-end quality of service (QoS) goals", ["quality of service"]),
        ("deep support vector machines (SVMs) win", ["support vector machines"]),
        ("a multi-agent system (MAS) runs", ["multi-agent system"]),
        ("the results (NASA) and a model (see)", []),
    ],
)
def test_acronyms_are_found_with_their_expansion(text, expansions):
    tokens = tokenize([text])
    assert [" ".join(tokens.words[begin:end]) for _, begin, end in defined_acronyms(tokens)] == expansions


def test_lemmas_follow_the_tag():
    words = [("Queries", "NNS"), ("classes", "NNS"), ("distributed", "VBN"), ("mapping", "VBG"), ("learning", "NN")]
    assert [lemma(*pair) for pair in words] == ["query", "class", "distribute", "map", "learning"]


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("Nous étudions la qualité des eaux dans les lacs", True),
        ("Мы изучаем нейронные сети", True),
        ("The Los Angeles and Las Vegas models of von Neumann are compared with this one", False),
        ("Photosynthesis", False),
    ],
)
def test_other_languages_are_told_from_english(text, foreign):
    assert looks_foreign(tokenize([text]).words) == foreign


def test_the_metrics_key_is_nltks_stem_of_each_word():
    text = SAMPLE.read_text()
    assert metric_key(text).split() == list(map(PorterStemmer().stem, re.findall("[a-z0-9]+", text.lower())))
