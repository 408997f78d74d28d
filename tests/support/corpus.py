"""Records to test with, and ways to read what a run made of them."""

import json
import random
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow.parquet as pq

from ske_core.candidates import mine, prepare
from ske_core.documents import Document, TaggedDocument
from ske_core.text.tagger import TAGS
from ske_core.text.tokenizer import tokenize

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "examples" / "sample.jsonl"
HARD_TEXTS = ROOT / "tests" / "data" / "hard_texts.jsonl"


class Outcome(NamedTuple):
    out: str
    err: str

    def json(self):
        return [json.loads(line) for line in self.out.splitlines()]


def read_jsonl(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


RECORDS = read_jsonl(SAMPLE)


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def write_jsonl(path, records):
    Path(path).write_bytes(jsonl(records))
    return path


def many_records(count, padding=0):
    """Distinct records. `padding` adds bytes that cost no work, so that few records fill several units."""
    rng = random.Random(0)
    records = (rng.choice(RECORDS) | {"title": rng.choice(RECORDS)["title"]} for _ in range(count))
    return [record | {"id": f"d{number:05}", "padding": "x" * padding} for number, record in enumerate(records)]


def fields_of(record):
    return {name: record[name] for name in ("title", "abstract")}


def documents(records=RECORDS):
    return [Document(record["id"], fields_of(record), tuple(record["keyphrases"])) for record in records]


def prepared(text):
    return prepare(Document("", {"text": text}))


def tagged(text, pattern="wide"):
    """From `word/TAG word/TAG`, so that no tagger is involved."""
    words, tags = zip(*(pair.rsplit("/", 1) for pair in text.split()), strict=True)
    document, tokens = Document("", {"text": " ".join(words)}), tokenize([" ".join(words)])
    assert tokens.words == list(words)
    numbers = np.array([TAGS.index(tag) for tag in tags])
    return TaggedDocument(document, tokens, numbers, mine(tokens, numbers, pattern))


def span_texts(document):
    spans = document.spans
    return [" ".join(document.tokens.words[begin:end]) for begin, end in zip(spans.begin, spans.end, strict=True)]


def rows(folder="out"):
    return pq.read_table(Path(folder, "keyphrases")).to_pylist()


def manifest(folder="out"):
    return json.loads(Path(folder, "manifest.json").read_text())


def counts(folder="out"):
    """(scored, reused, rejected), which must add up to the records read."""
    found = manifest(folder)["counts"]
    assert found["read"] == found["scored"] + found["reused"] + found["rejected"]
    return found["scored"], found["reused"], found["rejected"]


def rejects(folder="out"):
    return [line for path in sorted(Path(folder, "rejects").glob("*.jsonl")) for line in read_jsonl(path)]
