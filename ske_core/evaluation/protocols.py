"""The protocols. Each turns a document into counts that add up across workers, and the sums into figures."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ske_core.evaluation.gold import Answer
from ske_core.evaluation.semeval import semeval_key
from ske_core.text.keys import metric_key

Counts = dict[str, float]
Figures = dict[str, float]


@dataclass(frozen=True, slots=True)
class Protocol:
    """`count` gives nothing for a document that the protocol leaves out."""

    name: str
    rules: str
    count: Callable[[Answer], Counts]
    figures: Callable[[Mapping[str, float]], Figures]

    def report(self, sums: Mapping[str, float]) -> dict[str, Any]:
        """The figures with the rules that made them; empty where no document counted."""
        if not sums.get("documents"):
            return {}
        return {**self.figures(sums), "documents": int(sums["documents"]), "protocol": self.name, "rules": self.rules}

    def evaluate(self, answers: Iterable[Answer]) -> dict[str, Any]:
        return self.report(add_up(map(self.count, answers)))


def add_up(counts: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    sums: Counter[str] = Counter()
    for item in counts:
        sums.update(item)
    return dict(sums)


def distinct_keys(answer: Answer) -> list[str]:
    """The predictions' keys under the metric, each once, best first."""
    return list(dict.fromkeys(map(metric_key, answer.predictions)))


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _micro(sums: Mapping[str, float], cutoffs: Sequence[int], prefix: str = "") -> Figures:
    figures = {}
    for k in cutoffs:
        hits, made, gold = (sums.get(prefix + name, 0) for name in (f"hits@{k}", f"predictions@{k}", "gold"))
        figures[f"{prefix}f1@{k}"] = _ratio(2 * hits, made + gold)
        figures[f"{prefix}precision@{k}"] = _ratio(hits, made)
        figures[f"{prefix}recall@{k}"] = _ratio(hits, gold)
    return figures


def _hits_at(hits: Sequence[bool], gold: int, cutoffs: Sequence[int], prefix: str = "") -> Counts:
    counts: Counts = {"documents": 1, f"{prefix}gold": gold}
    for k in cutoffs:
        counts |= {f"{prefix}hits@{k}": sum(hits[:k]), f"{prefix}predictions@{k}": len(hits[:k])}
    return counts


def _count_ske(answer: Answer) -> Counts:
    gold = {phrase.key: phrase for phrase in answer.gold if phrase.present}
    if not gold:
        return {}
    keys = distinct_keys(answer)[:10]
    return _hits_at([key in gold for key in keys], len(gold), (5, 10)) | {
        "covered": sum(phrase.candidate for phrase in gold.values()),
        "overlapping": sum(phrase.overlapping for phrase in gold.values()),
        "overlapping hits": sum(gold[key].overlapping for key in keys if key in gold),
    }


def _figures_ske(sums: Mapping[str, float]) -> Figures:
    return _micro(sums, (5, 10)) | {
        "candidate_coverage": _ratio(sums["covered"], sums["gold"]),
        "overlapping_share": _ratio(sums["overlapping"], sums["gold"]),
        "overlapping_recall@10": _ratio(sums["overlapping hits"], sums["overlapping"]),
    }


def _count_macro(answer: Answer) -> Counts:
    gold = {phrase.key for phrase in answer.gold if phrase.present}
    if not gold:
        return {}
    hits = [key in gold for key in distinct_keys(answer)]
    ranks = [rank for rank, hit in enumerate(hits, start=1) if hit]
    counts: Counts = {"documents": 1}
    for name, k in {"5": 5, "10": 10, "M": len(hits), "O": len(gold)}.items():
        found, made = sum(hits[:k]), len(hits[:k])
        counts[f"f1@{name}"] = _ratio(2 * found, made + len(gold))
        counts[f"precision@{name}"] = _ratio(found, made)
        counts[f"recall@{name}"] = _ratio(found, len(gold))
    return counts | {"map": sum(found / rank for found, rank in enumerate(ranks, start=1)) / len(gold)}


def _figures_macro(sums: Mapping[str, float]) -> Figures:
    return {name: total / sums["documents"] for name, total in sums.items() if name != "documents"}


def _count_semeval(answer: Answer) -> Counts:
    key_sets = answer.gold_stems or {"combined": [[semeval_key(phrase.text)] for phrase in answer.gold]}
    predictions = list(dict.fromkeys(map(semeval_key, answer.predictions)))[:15]
    counts: Counts = {}
    for labellers, prefix in (("combined", ""), ("reader", "reader_")):
        if gold := key_sets.get(labellers):
            unmatched, hits = list(gold), []
            for prediction in predictions:
                match = next((forms for forms in unmatched if prediction in forms), None)
                hits.append(match is not None)
                if match is not None:
                    unmatched.remove(match)
            counts |= _hits_at(hits, len(gold), (5, 10, 15), prefix)
    return counts


def _figures_semeval(sums: Mapping[str, float]) -> Figures:
    return _micro(sums, (5, 10, 15)) | (_micro(sums, (5, 10, 15), "reader_") if sums.get("reader_gold") else {})


_PRESENT = (
    "Phrases match by their lower-cased, Porter-stemmed words, split at punctuation. Gold is what occurs contiguously "
    "in one text field, whether or not it was a candidate; documents with none are left out. "
)
SKE = Protocol(
    "ske",
    _PRESENT + "Micro-average: F1@k = 2 * hits / (predictions made, at most k a document + gold).",
    _count_ske,
    _figures_ske,
)
MACRO = Protocol(
    "macro",
    _PRESENT + "Figures are means over documents. @M takes all stored predictions, @O as many as there is gold.",
    _count_macro,
    _figures_macro,
)
SEMEVAL = Protocol(
    "semeval",
    "SemEval-2010 task 5: exact match of Porter stems, hyphens kept, against the answer keys or one of their "
    "alternatives. All gold counts, present or not. Micro-average, for the combined keys and the readers' keys.",
    _count_semeval,
    _figures_semeval,
)
PROTOCOLS = {protocol.name: protocol for protocol in (SKE, MACRO, SEMEVAL)}
