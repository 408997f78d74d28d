"""A paired bootstrap: how far the difference between two runs would move on other documents of the same kind."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from ske_core.evaluation.protocols import Counts, Protocol

RESAMPLES = 2000


def difference_intervals(
    protocol: Protocol, pairs: Iterable[tuple[Counts, Counts]], seed: int = 0
) -> dict[str, list[float]]:
    """For each figure: second minus first, and the bounds of its 95% interval. A pair is one document in both runs."""
    # Documents with equal counts are drawn as one kind, so the work does not grow with the corpus.
    kinds = Counter((tuple(first.items()), tuple(second.items())) for first, second in pairs)
    names = sorted({name for kind in kinds for side in kind for name, _ in side})
    sides = [np.array([[dict(kind[side]).get(name, 0) for name in names] for kind in kinds]) for side in (0, 1)]
    observed = np.array(list(kinds.values()))

    def difference(weights: np.ndarray) -> dict[str, float]:
        first, second = (protocol.figures(dict(zip(names, (weights @ side).tolist(), strict=True))) for side in sides)
        return {name: second[name] - first[name] for name in first if name in second}

    rng = np.random.default_rng(seed)
    draws = [difference(rng.multinomial(observed.sum(), observed / observed.sum())) for _ in range(RESAMPLES)]
    return {
        name: [value, *np.quantile([draw.get(name, 0.0) for draw in draws], [0.025, 0.975]).tolist()]
        for name, value in difference(observed).items()
    }
