import pytest

from ske_core.documents import Document
from ske_core.evaluation.bootstrap import difference_intervals
from ske_core.evaluation.gold import Answer, locate_gold
from ske_core.evaluation.protocols import MACRO, SEMEVAL, SKE
from ske_core.evaluation.semeval import semeval_key


def answer(fields, gold, predictions, candidates=()):
    return Answer(predictions, locate_gold(Document("", fields, tuple(gold)), candidates))


# Three present gold phrases (one given twice), one absent, and one that only crosses the fields. Of seven distinct
# predictions, the first and the sixth hit.
FIRST = answer(
    {"title": "Real-time systems", "abstract": "Fast graph cuts help."},
    ["real time system", "Real-Time Systems", "graph cuts", "fast graph", "vision", "systems fast"],
    ["real-time systems", "Real time system", "a", "b", "c", "d", "graph cut", "e"],
    ["real time system", "graph cut"],
)
# One present gold phrase, hit by the second of two predictions.
SECOND = answer({"text": "Soil erosion"}, ["erosion"], ["soil", "erosion"], ["eros"])
NO_PRESENT_GOLD = answer({"text": "Networking"}, ["net"], ["networking"])
ALL = [FIRST, SECOND, NO_PRESENT_GOLD]


def test_the_default_protocol_agrees_with_a_case_worked_on_paper():
    figures = SKE.evaluate(ALL)
    assert figures["documents"] == 2
    assert figures["f1@5"] == pytest.approx(2 * 2 / (7 + 4))
    assert figures["f1@10"] == pytest.approx(2 * 3 / (9 + 4))
    assert (figures["precision@5"], figures["recall@5"]) == pytest.approx((2 / 7, 2 / 4))
    assert figures["candidate_coverage"] == pytest.approx(3 / 4)
    # "fast graph" and "graph cuts" share a word, and one of them is found.
    assert (figures["overlapping_share"], figures["overlapping_recall@10"]) == (2 / 4, 1 / 2)


def test_the_macro_protocol_agrees_with_a_case_worked_on_paper():
    figures = MACRO.evaluate(ALL)
    assert figures["f1@5"] == pytest.approx((2 / 8 + 2 / 3) / 2)
    assert figures["f1@M"] == pytest.approx((4 / 10 + 2 / 3) / 2)
    assert figures["f1@O"] == pytest.approx((1 / 3 + 0) / 2)
    assert figures["map"] == pytest.approx(((1 / 1 + 2 / 6) / 3 + 1 / 2) / 2)


def test_semeval_counts_all_gold_and_each_item_once():
    keys = {
        "combined": [["qualiti of servic", "servic qualiti"], ["real-time system"], ["absent"]],
        "reader": [["real-time system"]],
    }
    predictions = ["quality of service", "service quality", "real time systems", "Real-Time Systems"]
    figures = SEMEVAL.evaluate([Answer(predictions, [], keys)])
    assert (figures["precision@15"], figures["recall@15"]) == pytest.approx((2 / 4, 2 / 3))
    assert figures["reader_f1@5"] == pytest.approx(2 * 1 / (4 + 1))


def test_semeval_stems_each_part_of_a_compound():
    assert semeval_key("Range-Based encoding/decoding keys") == "rang-base encod/decod kei"


def test_the_bootstrap_tells_a_real_difference_from_luck():
    hit, miss = (SKE.count(answer({"text": "soil"}, ["soil"], [guess])) for guess in ("soil", "rain"))
    difference, low, high = difference_intervals(SKE, [(miss, hit)] * 50 + [(hit, hit)] * 50)["f1@5"]
    assert (difference, low, high) == pytest.approx((0.5, 0.4, 0.6), abs=0.015)  # 1.96 * sqrt(.25 / 100) each way
    difference, low, high = difference_intervals(SKE, [(miss, hit)] * 6 + [(hit, miss)] * 4)["f1@5"]
    assert low < 0 < difference < high
