"""The library: a model's keyphrases for texts in memory."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import tee
from typing import TYPE_CHECKING, Literal, Self, Unpack

from ske_core.candidates import prepare
from ske_core.documents import Document, Keyphrase, Occurrence
from ske_core.errors import InputError
from ske_core.extraction import extract
from ske_core.highlight import as_html
from ske_core.rankers import DEFAULT_MODEL, Model
from ske_core.selection import Options, Selection

if TYPE_CHECKING:
    import pandas

__all__ = ["Extractor", "Keyphrase", "Keyphrases", "Occurrence"]

Text = str | Mapping[str, str | None]
_SHOWN_CHARS = 20_000


class Keyphrases(list[Keyphrase]):
    """One text's keyphrases, best first: a list that a notebook shows as highlighted text."""

    def __init__(self, phrases: Iterable[Keyphrase] = (), fields: Mapping[str, str] | None = None) -> None:
        super().__init__(phrases)
        self._fields = fields or {}

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each phrase: `text`, `key`, `score`, and `occurrences` as (field, start, end). Needs pandas."""
        import pandas

        rows = [(p.text, p.key, p.score, [(o.field, o.start, o.end) for o in p.occurrences]) for p in self]
        return pandas.DataFrame(rows, columns=["text", "key", "score", "occurrences"])

    def _repr_html_(self) -> str:
        paragraphs = (
            f"<p>{as_html(text[:_SHOWN_CHARS], name, self)}{'…' if len(text) > _SHOWN_CHARS else ''}</p>"
            for name, text in self._fields.items()
        )
        # The classes keep Jupyter from typesetting the text's dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(paragraphs)}</div>'


class Extractor:
    """Finds keyphrases, with the same answers as `ske extract`.

    >>> extractor = Extractor.load("ske-fast")
    >>> phrases = extractor.extract("We train a neural network for speech recognition.", top_k=2)
    """

    def __init__(self, model: Model, device: str) -> None:
        """Internal: call `load`."""
        self._model, self._device, self._ranker = model, device, model.load(device)

    @classmethod
    def load(
        cls, model: str | os.PathLike[str] = DEFAULT_MODEL, *, device: Literal["auto", "cpu", "cuda"] = "auto"
    ) -> Self:
        """Load a model by name (`ske-mini`, `ske-fast`, `tfidf`, ...) or from a folder. Raises `SkeError`."""
        return cls(Model.find(model), device)

    def extract(self, text: Text, top_k: int = 10, **options: Unpack[Options]) -> Keyphrases:
        """The best `top_k` phrases of a string (its field is named `text`) or of a `{field: string}` mapping.

        Options:
            min_score: leave out phrases below it; `"auto"` takes the model's own, so the number fits the text.
            min_words, max_words: the range of lengths.
            stop_phrases: phrases to leave out in any inflection, as a list or a `Path` with one a line.
            vocabulary: the only phrases to give, likewise.
            merge_similar: give nested phrases, and an acronym with its expansion, as one result.
        """
        return next(self.extract_many([text], top_k, **options))

    def extract_many(self, texts: Iterable[Text], top_k: int = 10, **options: Unpack[Options]) -> Iterator[Keyphrases]:
        """As `extract` for each text, lazily and in order."""
        if isinstance(texts, str | Mapping):
            raise InputError("extract_many takes several texts; for one, call extract")
        selection = Selection.of(top_k, self._model.cutoff, **options)
        shown, ranked = tee(map(_fields, texts))
        documents = (prepare(Document("", fields), self._model.pattern) for fields in ranked)
        return map(Keyphrases, extract(self._ranker, documents, selection), shown)

    def __repr__(self) -> str:
        return f"Extractor.load({self._model.name!r}, device={self._device!r})"


def _fields(text: Text) -> dict[str, str]:
    fields = text if isinstance(text, Mapping) else {"text": text}
    for name, value in fields.items():
        if not isinstance(value, str) and (value is not None or fields is not text):
            raise InputError(f"{name} must be a string, not {type(value).__name__}; pass only the text fields")
    return {name: value for name, value in fields.items() if value is not None}
