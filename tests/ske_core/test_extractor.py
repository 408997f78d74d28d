import subprocess
import sys
from itertools import count, islice

import pytest

from ske_core import Extractor, Keyphrase, Occurrence, SkeError
from ske_core.highlight import as_ansi, segments
from tests.support.corpus import RECORDS, fields_of, rows


@pytest.fixture(scope="module")
def extractor():
    return Extractor.load("ske-fast")


def test_the_library_gives_the_pipelines_answers(extractor, sample_run):
    for row, phrases in zip(rows(sample_run), extractor.extract_many(map(fields_of, RECORDS)), strict=True):
        stored = [
            (entry["text"], entry["score"], [Occurrence(**at) for at in entry["occurrences"]])
            for entry in row["keyphrases"]
        ]
        assert [(phrase.text, phrase.score, list(phrase.occurrences)) for phrase in phrases] == stored


def test_extract_many_is_lazy_and_keeps_the_order(extractor):
    texts = ("" if number % 2 else f"The vitamin B{number}" for number in count())
    results = list(islice(extractor.extract_many(texts, min_words=2), 4))
    assert [[phrase.text for phrase in phrases] for phrases in results] == [["vitamin B0"], [], ["vitamin B2"], []]


def test_scoring_on_a_cpu_imports_neither_torch_nor_beam(extractor):
    program = (
        "import sys, ske_core; assert ske_core.Extractor.load('ske-fast').extract('Graph theory'); print(*sys.modules)"
    )
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "onnxruntime" in modules
    assert not {"torch", "transformers", "apache_beam", "pyarrow"} & set(modules)


def test_style_does_not_change_the_scores(extractor):
    plain = fields_of(RECORDS[0])
    styled = {"title": plain["title"] + ".", "abstract": plain["abstract"].removesuffix(".")}
    first, second = ({phrase.key: phrase.score for phrase in extractor.extract(text, 5)} for text in (plain, styled))
    assert first == pytest.approx(second, abs=0.02)


def test_results_become_a_frame_and_highlighted_text(extractor):
    phrases = extractor.extract("<script>alert(1)</script> We study graph theory.", vocabulary=["graph theory"])
    assert phrases.to_pandas()[["text", "occurrences"]].to_numpy().tolist() == [["graph theory", [("text", 35, 47)]]]
    assert ">graph theory</mark>" in phrases._repr_html_()
    assert "<script>" not in phrases._repr_html_()
    assert repr(extractor) == "Extractor.load('ske-fast', device='auto')"


@pytest.mark.parametrize("text", [None, b"bytes", ["a list"], {"year": 2020}, "x" * 16_000_001], ids=type)
def test_what_is_no_text_is_refused(extractor, text):
    with pytest.raises(SkeError):
        extractor.extract(text)


def test_overlapping_phrases_are_both_marked():
    phrases = [
        Keyphrase(key, key, 1, (Occurrence("text", *place),)) for key, place in {"ab": (0, 3), "bc": (2, 5)}.items()
    ]
    pieces = [(piece, [phrase.key for phrase in over]) for piece, over in segments("a b c d", "text", phrases)]
    assert pieces == [("a ", ["ab"]), ("b", ["ab", "bc"]), (" c", ["bc"]), (" d", [])]
    assert as_ansi("a b\x1b[2J", "text", phrases[:1]) == "\x1b[1;33ma b\x1b[0m\ufffd[2J"
