"""NLTK's Porter stemmer, without the rest of NLTK."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import distribution
from typing import Any


@cache
def porter_stemmer(mode: str = "NLTK_EXTENSIONS") -> Callable[[str], str]:
    """Importing any part of NLTK imports SciPy, scikit-learn and pandas: seconds and 150 MB in every process.

    So the stemmer's file is run alone, less its abstract base class. Should NLTK reword that line, the file simply
    imports the package.
    """
    path = distribution("nltk").locate_file("nltk/stem/porter.py")
    source = path.read_text(encoding="utf-8").replace("from nltk.stem.api import StemmerI", "StemmerI = object")
    module: dict[str, Any] = {"__name__": "nltk.stem.porter"}
    exec(compile(source, str(path), "exec"), module)
    stem: Callable[[str], str] = module["PorterStemmer"](mode).stem
    return stem
