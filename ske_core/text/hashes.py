"""Hashes of keys and ids that are the same in every process and release, so that they can be stored."""

import zlib
from collections.abc import Iterable

import numpy as np

from ske_core.documents import Ints


def hashes_of(texts: Iterable[str]) -> Ints:
    """The CRC-32 of each text's UTF-8."""
    return np.fromiter(map(zlib.crc32, map(str.encode, texts)), np.uint32)


def buckets_of(texts: Iterable[str], buckets: int) -> Ints:
    return hashes_of(texts) % np.uint32(buckets)
