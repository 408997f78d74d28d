"""Keyphrases of one text, with their offsets. Run: python examples/library.py"""

from pathlib import Path

from ske_core import Extractor

text = Path(__file__).with_name("abstract.txt").read_text(encoding="utf-8")
extractor = Extractor.load("ske-fast")

for phrase in extractor.extract(text, top_k=5, merge_similar=True, stop_phrases=["problem"]):
    first = phrase.occurrences[0]
    print(f"{phrase.score:.2f}  {phrase.text}  (first at {first.start}:{first.end}, {len(phrase.occurrences)} in all)")
