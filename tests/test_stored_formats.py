"""What was stored in each released format must open whole for ever. Never write these files again: add new ones."""

import shutil

import pytest

from ske_core import Extractor
from tests.support.corpus import RECORDS, ROOT, counts, write_jsonl

STORED = ROOT / "tests" / "data" / "format-1"


def test_a_run_opens_and_can_be_scored_again(ske):
    shutil.copytree(STORED / "run", "out")
    assert [(row["id"], len(row["keyphrases"])) for row in ske("show", "out", "--format", "jsonl").json()] == [
        ("wind", 3)
    ]
    assert "<mark" in ske("show", "out", "--format", "html").out
    assert ske("evaluate", "out", "--json").json()[0]["documents"] == 1
    ske("score", "out", "--model", "ske-fast")
    assert counts() == (1, 0, 0)


def test_an_index_answers_and_takes_another_night(ske):
    shutil.copytree(STORED / "index", "index")
    assert [row["id"] for row in ske("search", "index", "fault detection method", "--json").json()] == ["wind"]
    night = ske(
        "index", write_jsonl("in.jsonl", RECORDS[:2]), "--index", "index", "--model", "textrank", "--workers", "1"
    )
    assert (night.json()[0]["read"], night.json()[0]["removed"]) == (2, 0)


@pytest.mark.parametrize("kind", ["span", "kea"])
def test_a_model_folder_scores(kind):
    (phrase,) = Extractor.load(STORED / kind).extract("It is the fault detection.", min_words=2)
    assert (phrase.text, 0 < phrase.score < 1) == ("fault detection", True)
