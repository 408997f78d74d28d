"""Searches BUAP's threshold and quotas on SemEval's training papers, and prints the best by F@15."""

import argparse
from dataclasses import replace
from itertools import product
from pathlib import Path

from benchmarks.datasets import read
from benchmarks.tables import print_header, print_row
from ske_core.candidates import prepare
from ske_core.evaluation.gold import Answer
from ske_core.evaluation.protocols import SEMEVAL, Counts, add_up
from ske_core.rankers.buap import PLACES, Buap
from ske_core.selection import Selection, select

THRESHOLDS, ACRONYMS, TRIGRAMS, UNIGRAMS = (3, 4, 5, 7, 10), (1, 3), (1, 3), (1, 3, 5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    counts: dict[Buap, list[Counts]] = {}
    for document in map(prepare, read(parser.parse_args().data / "fulltext" / "semeval2010.train.jsonl.gz")):
        for threshold in THRESHOLDS:
            found = Buap(threshold=threshold, acronyms=max(ACRONYMS)).find(document)
            for acronyms, trigrams, unigrams in product(ACRONYMS, TRIGRAMS, UNIGRAMS):
                ranker = replace(Buap(threshold=threshold), acronyms=acronyms, trigrams=trigrams, unigrams=unigrams)
                phrases = [phrase.text for phrase in select(document, ranker.order(found), Selection(PLACES))]
                counts.setdefault(ranker, []).append(SEMEVAL.count(Answer(phrases, [], document.document.gold_stems)))
    scores = {ranker: SEMEVAL.figures(add_up(rows))["f1@15"] for ranker, rows in counts.items()}
    print_header("Settings", "F@15")
    for ranker in sorted(scores, key=lambda ranker: -scores[ranker]):
        print_row(repr(ranker), f"{100 * scores[ranker]:.2f}")


if __name__ == "__main__":
    main()
