"""PageRank (Brin and Page 1998) on an undirected graph with weights."""

from collections.abc import Callable

import numpy as np

from ske_core.documents import Floats

DAMPING = 0.85
_TOLERANCE = 1e-6
_MAX_ROUNDS = 100


def pagerank(spread: Callable[[Floats], Floats], nodes: int) -> Floats:
    """S = (1 - d) + d * W (S / degree). `spread` multiplies by W, which so need never be built."""
    degree = spread(np.ones(nodes)).clip(min=1e-9)
    scores: Floats = np.ones(nodes)
    for _ in range(_MAX_ROUNDS):
        scores, before = 1 - DAMPING + DAMPING * spread(scores / degree), scores
        if np.abs(scores - before).max(initial=0) < _TOLERANCE:
            break
    return scores
