"""Reads the data folder, and splits its training files into training and dev documents."""

import gzip
import json
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from ske_core.documents import Document

BENCHMARKS = {"inspec": "Inspec", "krapivin": "Krapivin", "nus": "NUS", "semeval": "SemEval", "kp20k": "KP20k"}
HELD_OUT_FIELD = "wos-economics"
_OWN_SPLITS = ("inspec", "krapivin", "semeval")
USUAL_MIX = {"inspec": 3, "krapivin": 2}


def read(path: Path) -> list[Document]:
    with gzip.open(path) as lines:
        return [
            Document(
                record["id"],
                {name: record[name] for name in ("title", "abstract", "body") if name in record},
                tuple(record["keyphrases"]),
                record.get("gold_stems"),
            )
            for record in map(json.loads, lines)
        ]


def training_documents(data: Path, own_splits: Mapping[str, int] = USUAL_MIX, share: float = 1.0) -> Iterator[Document]:
    """The training files, or a fixed share of each, without what `dev_sets` holds out.

    `own_splits` says how often to read a benchmark's own training split; one that it does not name is left out.
    """
    for name, path in _training_files(data).items():
        repeats = own_splits.get(name, 0) if name in _OWN_SPLITS else 1
        for document in read(path):
            if not _held_out(name, document) and _lot(document) >= 1 - share:
                yield from [document] * repeats


def dev_sets(data: Path) -> dict[str, list[Document]]:
    """Two public dev sets, 2% of the training files, and one field that is never trained on."""
    files = _training_files(data)
    return {
        "kp20k.dev": read(data / "train" / "kp20k.dev.jsonl.gz"),
        "inspec.dev": read(data / "train" / "inspec.dev.jsonl.gz"),
        "held-out": [document for name, path in files.items() for document in read(path) if _held_out(name, document)],
        "economics": read(data / "train" / f"{HELD_OUT_FIELD}.train.jsonl.gz"),
    }


def _training_files(data: Path) -> dict[str, Path]:
    files = {path.name.split(".")[0]: path for path in sorted((data / "train").glob("*.train.jsonl.gz"))}
    return {name: path for name, path in files.items() if name != HELD_OUT_FIELD}


def _held_out(name: str, document: Document) -> bool:
    return name not in _OWN_SPLITS and _lot(document) < 0.02


def _lot(document: Document) -> float:
    return zlib.crc32(document.id.encode()) / 2**32
