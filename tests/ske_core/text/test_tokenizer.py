from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ske_core.text.tokenizer import OVERLONG, tokenize


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("COVID-19, SARS-CoV-2", "COVID-19|,|SARS-CoV-2"),
        ("C++17, F#, CD4+ cells, ASP.NET and .NET.", "C++17|,|F#|,|CD4+|cells|,|ASP.NET|and|.NET|."),
        ("TCP/IP and/or R&D", "TCP/IP|and|/|or|R&D"),
        ("IEEE 802.11b costs 1,000.50", "IEEE|802.11b|costs|1,000.50"),
        ("O'Brien's users' data", "O'Brien|'s|users|'|data"),
        ("an ontology-based tool", "an|ontology|-based|tool"),
        ("it costs $5 and $10 more", "it|costs|$|5|and|$|10|more"),
        ("if x<y and z>w", "if|x|<|y|and|z|>|w"),
        ('<a href="x y">link</a>', '<a href="x y">|link|</a>'),
        ("see https://a.org/b-c.", "see|https://a.org/b-c|."),
        (r"\emph{graph cuts} \cite{a,b}", r"\emph|{|graph|cuts|}|\cite{a,b}"),
        ("at github.com/a/b-c, &lt;i&gt;A* search", "at|github.com/a/b-c|,|&lt;i&gt;|A*|search"),
        ("results.The end", "results|.|The|end"),
        ("x" * 61, OVERLONG),
    ],
)
def test_names_stay_whole_and_punctuation_splits(text, words):
    assert tokenize([text]).words == words.split("|")


@pytest.mark.parametrize(
    ("fields", "sentences"),
    [
        (["Soil", "Rain fell. It ran"], [0, 1, 1, 1, 2, 2]),
        (["E. coli in U.S. labs"], [0, 0, 0, 0, 0]),
        (["hepatitis B. The"], [0, 0, 0, 1]),
        (["one\ntwo\r\n\r\nthree"], [0, 0, 1]),
        (["", "one"], [0]),
    ],
)
def test_sentences_end_at_fields_stops_and_blank_lines(fields, sentences):
    assert tokenize(fields).sentence.tolist() == sentences


@given(st.text() | st.text("aB1 .-+#'$\\{}<>/&;\n\u00ad"))
def test_offsets_give_back_each_word_and_skip_nothing_visible(text):
    tokens = tokenize([text])
    places = list(zip(tokens.start.tolist(), tokens.end.tolist(), strict=True))
    assert all(word in (text[start:end], OVERLONG) for word, (start, end) in zip(tokens.words, places, strict=True))
    for (_, end), (start, _) in pairwise([(0, 0), *places, (len(text), 0)]):
        assert end <= start
        assert not any(character.isalnum() for character in text[end:start])
