"""Stems a phrase as the organisers of SemEval-2010 task 5 stemmed their answer keys."""

import re

from ske_core.text.porter import porter_stemmer

_PART = re.compile(r"[^ /-]+")
_MODE = "MARTIN_EXTENSIONS"
"""Of NLTK's three modes, the one that gives the most training keys from their phrases: 2,226 of 2,255."""


def semeval_key(text: str) -> str:
    """Each part between spaces, hyphens and slashes is stemmed, and the hyphens and slashes stay."""
    return _PART.sub(lambda part: porter_stemmer(_MODE)(part[0]), " ".join(text.lower().split()))
