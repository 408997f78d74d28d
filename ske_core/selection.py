"""The one top-k function: from a ranker's scores to a document's keyphrases."""

import math
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypedDict, Unpack

import numpy as np

from ske_core.documents import Keyphrase, Occurrence, Ranking, TaggedDocument
from ske_core.errors import InputError, UsageError
from ske_core.text.acronyms import defined_acronyms
from ske_core.text.keys import phrase_key, word_key

Phrases = Iterable[str] | os.PathLike[str]


class Options(TypedDict, total=False):
    """See `Extractor.extract`."""

    min_score: float | Literal["auto"] | None
    min_words: int
    max_words: int | None
    stop_phrases: Phrases
    vocabulary: Phrases | None
    merge_similar: bool


@dataclass(frozen=True, slots=True)
class Selection:
    """Which phrases are given. `stop_keys` and `vocabulary` hold phrase keys; lengths count the key's words."""

    top_k: int = 10
    min_score: float | None = None
    min_words: int = 1
    max_words: int | None = None
    stop_keys: frozenset[str] = frozenset()
    vocabulary: frozenset[str] | None = None
    merge_similar: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.top_k, int | np.integer) or self.top_k < 1:
            raise UsageError(f"top-k must be a whole number, 1 or more (got {self.top_k!r})")
        if self.min_words < 1 or (self.max_words is not None and self.max_words < self.min_words):
            raise UsageError(f"no phrase has from {self.min_words} to {self.max_words} words; give 1 <= min <= max")
        if self.min_score is not None and not (
            isinstance(self.min_score, int | float) and math.isfinite(self.min_score)
        ):
            raise UsageError(f"the minimum score must be a number or 'auto' (got {self.min_score!r})")

    @classmethod
    def of(cls, top_k: int, cutoff: float | None, **options: Unpack[Options]) -> "Selection":
        """From options as users give them. `cutoff` is the ranker's own minimum score."""
        if unknown := options.keys() - Options.__optional_keys__:
            raise TypeError(f"unknown option {min(unknown)!r}; the options are {', '.join(Options.__annotations__)}")
        min_score, vocabulary = options.get("min_score"), options.get("vocabulary")
        if min_score == "auto" and cutoff is None:
            raise UsageError("only SKE models have an automatic minimum score; give a number")
        return cls(
            top_k,
            min_score=cutoff if min_score == "auto" else min_score,
            min_words=options.get("min_words", 1),
            max_words=options.get("max_words"),
            stop_keys=_keys_of(options.get("stop_phrases", ())),
            vocabulary=None if vocabulary is None else _keys_of(vocabulary),
            merge_similar=options.get("merge_similar", False),
        )

    def admits(self, key: str) -> bool:
        return (
            self.min_words <= key.count(" ") + 1 <= (self.max_words or len(key))
            and key not in self.stop_keys
            and (self.vocabulary is None or key in self.vocabulary)
        )


def _keys_of(phrases: Phrases) -> frozenset[str]:
    if isinstance(phrases, str):
        raise UsageError(f"give phrases as a list, or a file as a pathlib.Path (got the string {phrases!r})")
    if isinstance(phrases, os.PathLike):
        try:
            phrases = Path(phrases).read_text(encoding="utf-8-sig").splitlines()
        except UnicodeError as error:
            raise InputError(f"{phrases}: is not UTF-8 text; save it as UTF-8, a phrase a line") from error
    return frozenset(filter(None, map(phrase_key, phrases)))


def select(document: TaggedDocument, ranking: Ranking, selection: Selection) -> list[Keyphrase]:
    """The best phrases, best first; of equal scores, the earlier phrase."""
    keys, scores = ranking.spans.keys, ranking.scores
    synonyms = _acronym_pairs(document) if selection.merge_similar else {}
    chosen: list[int] = []
    taken: list[str] = []
    for phrase in (-scores).argsort(kind="stable").tolist():
        if len(chosen) == selection.top_k or (selection.min_score is not None and scores[phrase] < selection.min_score):
            break
        key = keys[phrase]
        if not selection.admits(key):
            continue
        if selection.merge_similar:
            if synonyms.get(key) in taken or any(f" {key} " in f" {k} " or f" {k} " in f" {key} " for k in taken):
                continue
            taken.append(key)
        chosen.append(phrase)
    return _describe(document, ranking, chosen, synonyms)


def _acronym_pairs(document: TaggedDocument) -> dict[str, str]:
    words, pairs = document.tokens.words, dict[str, str]()
    for acronym, begin, end in defined_acronyms(document.tokens):
        short, long = word_key(words[acronym]), " ".join(map(word_key, words[begin:end]))
        pairs |= {short: long, long: short}
    return pairs


def _describe(
    document: TaggedDocument, ranking: Ranking, chosen: list[int], synonyms: dict[str, str]
) -> list[Keyphrase]:
    spans, tokens, fields = ranking.spans, document.tokens, document.document.fields
    # An acronym's occurrences join its expansion's result, or the other way round.
    numbers = {key: number for number, key in enumerate(spans.keys)} if synonyms else {}
    partner = {phrase: numbers[other] for phrase in chosen if (other := synonyms.get(spans.keys[phrase])) in numbers}
    places: dict[int, list[Occurrence]] = {phrase: [] for phrase in [*chosen, *partner.values()]}
    wanted = np.zeros(len(spans.keys), np.bool_)
    wanted[list(places)] = True
    at = wanted[spans.phrase]
    begin, names = spans.begin[at], list(fields)
    columns = spans.phrase[at], tokens.field[begin], tokens.start[begin], tokens.end[spans.end[at] - 1]
    for phrase, field, start, end in zip(*(column.tolist() for column in columns), strict=True):
        places[phrase].append(Occurrence(names[field], start, end))
    results = []
    for phrase in chosen:
        own = places[phrase]
        text = _usual_form([" ".join(fields[place.field][place.start : place.end].split()) for place in own])
        if phrase in partner:
            own = sorted(own + places[partner[phrase]], key=lambda place: (names.index(place.field), place.start))
        results.append(Keyphrase(text, spans.keys[phrase], float(ranking.scores[phrase]), tuple(own)))
    return results


def _usual_form(forms: list[str]) -> str:
    """The commonest spelling; of equals, the one with the fewest capitals, since titles add them."""
    if len(forms) == 1:
        return forms[0]
    counts = Counter(forms)
    return max(counts, key=lambda form: (counts[form], -sum(map(str.isupper, form))))
