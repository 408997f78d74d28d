"""Document frequencies of the user's own corpus, for `tfidf`."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa

from pipelines.storage.folder import Folder
from schemas.spans import distinct_keys
from ske_core.documents import Ints
from ske_core.rankers.tfidf import BUCKETS, CorpusTfidf
from ske_core.text.hashes import buckets_of


@dataclass(frozen=True, slots=True)
class CountPhrases:
    """Gives a shard's buckets, and how many documents have a phrase in each."""

    output: Folder

    def __call__(self, spans_file: str) -> tuple[Ints, Ints]:
        keys = distinct_keys(self.output.read_table(spans_file, ["spans"])[0])
        found, counts = np.unique(buckets_of(keys, BUCKETS), return_counts=True)
        return found, counts.astype(np.uint32)


def write_frequencies(output: Folder, name: str, frequencies: Ints, documents: int) -> None:
    output.write_table(name, pa.table({"documents": frequencies}), {"documents": documents})


@lru_cache(maxsize=1)
def corpus_ranker(output: Folder, name: str) -> CorpusTfidf:
    table, notes = output.read_table(name)
    return CorpusTfidf(table["documents"].to_numpy(), notes["documents"])
