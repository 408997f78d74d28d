"""Runs YAKE or KeyBERT on a JSONL file and prints each document's phrases as a JSON line.

It runs in an environment of its own (`make peers`), without SKE: the peers are never our dependencies.
"""

import gzip
import json
import sys
from collections.abc import Callable
from pathlib import Path

Extract = Callable[[list[str]], list[list[str]]]
_TOP_K, _BATCH = 15, 32


def _yake() -> Extract:
    import yake

    extractor = yake.KeywordExtractor(lan="en", n=3, top=_TOP_K)
    return lambda texts: [[phrase for phrase, _ in extractor.extract_keywords(text)] for text in texts]


def _keybert() -> Extract:
    from keybert import KeyBERT

    model = KeyBERT("sentence-transformers/all-MiniLM-L6-v2")

    def extract(texts: list[str]) -> list[list[str]]:
        found = model.extract_keywords(texts, keyphrase_ngram_range=(1, 2), stop_words="english", top_n=_TOP_K)
        return [[phrase for phrase, _ in phrases] for phrases in ([found] if len(texts) == 1 else found)]

    return extract


def main() -> None:
    extract, path = {"yake": _yake, "keybert": _keybert}[sys.argv[1]](), Path(sys.argv[2])
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
        texts = [f"{record['title'].rstrip('.')}. {record['abstract']}" for record in map(json.loads, lines)]
    for at in range(0, len(texts), _BATCH):
        for phrases in extract(texts[at : at + _BATCH]):
            print(json.dumps(phrases))


if __name__ == "__main__":
    main()
