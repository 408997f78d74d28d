"""A run as one self-contained web page, of bounded size."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import Any

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from pipelines.results import Run
from schemas.keyphrases import Result
from ske_core.documents import Document
from ske_core.evaluation.gold import GoldPhrase
from ske_core.evaluation.protocols import distinct_keys
from ske_core.highlight import as_html
from ske_core.text.keys import metric_key
from ske_core.text.printable import printable

_DOCUMENTS, _SAMPLE = 200, 50_000
_CHARS, _PHRASES, _COMMONEST, _DEEPEST_K = 5000, 30, 10, 20


@dataclass(frozen=True, slots=True)
class Overview:
    """Of the first `documents`. `f1` has an entry for each k from 1; `fates` counts what became of the gold."""

    documents: int
    commonest: list[tuple[str, int]]
    f1: list[float]
    fates: Counter[str]


def page(run: Run, limit: int | None) -> Iterator[str]:
    environment = Environment(loader=PackageLoader(__package__, "."), autoescape=True, finalize=_shown)
    cards = [_card(result, document) for result, document in islice(run.with_documents(), limit or _DOCUMENTS)]
    name = run.folder.root.rpartition("/")[2]
    content = {
        "name": name,
        "manifest": run.manifest,
        "metrics": run.metrics(),
        "overview": _overview(run),
        "cards": cards,
    }
    return environment.get_template("page.html").generate(content)


def _fate(phrase: GoldPhrase, predicted: list[str]) -> str:
    if phrase.key in predicted:
        return "found"
    if not phrase.present:
        return "absent from the text"
    return "ranked too low" if phrase.candidate else "not a candidate"


def _overview(run: Run) -> Overview:
    depth = min(run.manifest.settings["top_k"], _DEEPEST_K)
    counts, fates, texts = Counter[str](), Counter[str](), dict[str, str]()
    hits, made, gold, documents = [0] * depth, [0] * depth, 0, 0
    for result in islice(run.results(), _SAMPLE):
        documents += 1
        for phrase in result.keyphrases[:_PHRASES]:
            counts[phrase.key] += 1
            texts[phrase.key] = max(phrase.text, texts.get(phrase.key, ""))  # Lower case sorts last.
        predicted = distinct_keys(result.answer()) if result.gold else []
        fates.update(_fate(phrase, predicted) for phrase in result.gold)
        if present := {phrase.key for phrase in result.gold if phrase.present}:
            gold += len(present)
            for rank, key in enumerate(predicted[:depth]):
                hits[rank] += key in present
                made[rank] += 1
    f1 = [2 * found / (tried + gold) for found, tried in zip(accumulate(hits), accumulate(made), strict=True) if gold]
    return Overview(documents, [(texts[key], count) for key, count in counts.most_common(_COMMONEST)], f1, fates)


def _card(result: Result, document: Document) -> dict[str, Any]:
    phrases, gold = result.keyphrases[:_PHRASES], {phrase.key for phrase in result.gold}
    predicted = distinct_keys(result.answer())
    fields, room = [], _CHARS
    for name, text in document.fields.items():
        if shown := text[:room]:
            # `as_html` escapes the text.
            fields.append((name, Markup(as_html(shown, name, phrases)), len(shown) < len(text)))
        room -= len(shown)
    fates = ((phrase.text, _fate(phrase, predicted)) for phrase in result.gold)
    return {
        "id": result.id,
        "fields": fields,
        "phrases": [(phrase, metric_key(phrase.text) in gold) for phrase in phrases],
        "misses": [(text, fate) for text, fate in fates if fate != "found"][:_PHRASES],
        "kept": [(name, str(value)) for name, value in result.kept.items() if value is not None],
    }


def _shown(value: Any) -> Any:
    return printable(value[:300]) if type(value) is str else value
