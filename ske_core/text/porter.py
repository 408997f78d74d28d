"""NLTK's Porter stemmer, without the rest of NLTK."""

import re
from collections.abc import Callable
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any


@cache
def porter_stemmer(mode: str = "NLTK_EXTENSIONS") -> Callable[[str], str]:
    """Importing any part of NLTK imports SciPy, scikit-learn and pandas: seconds and 150 MB in every process.

    So the stemmer's file is run alone. What it imports from NLTK is an abstract base class and helpers for its demo.
    """
    path = distribution("nltk").locate_file("nltk/stem/porter.py")
    source = re.sub(r"(?m)^from nltk\b.*$", "", Path(str(path)).read_text(encoding="utf-8"))
    module: dict[str, Any] = {"__name__": "nltk.stem.porter", "StemmerI": object}
    exec(compile(source, str(path), "exec"), module)
    stem: Callable[[str], str] = module["PorterStemmer"](mode).stem
    return stem
