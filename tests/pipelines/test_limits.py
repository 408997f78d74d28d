"""Large inputs under a cap on memory and processor time. Work that grew with the square would pass neither."""

import json
import resource
import subprocess
from pathlib import Path

from ske_core import Extractor
from tests.support.corpus import RECORDS, counts, jsonl, rejects
from tests.support.processes import SKE

WORDS = 30_000
SHAPES = {
    "endless sentence": "the soil holds water and " * (WORDS // 5),
    "run of nouns": " ".join(f"x{number % 997}y" for number in range(WORDS)),
    "brackets": "soil water (SW) " * (WORDS // 3),
    **{
        f"run of {text}": text * (60_000 // len(text))
        for text in ("<a ", "$x ", "\\(", "a.", "a-", "a@", "www.", " \n")
    },
}


def capped(*arguments):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
        resource.setrlimit(resource.RLIMIT_CPU, (180, 180))

    done = subprocess.run([*SKE, *arguments, "--workers", "1"], preexec_fn=limit, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_long_texts_are_scored_and_a_line_of_100_mb_is_rejected(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Extractor.load("ske-fast")  # Building the graph is not what is measured.
    with Path("in.jsonl").open("wb") as file:
        file.write(jsonl({"id": name, "text": text} for name, text in SHAPES.items()))
        file.write(json.dumps({"text": "word " * 20_000_000}).encode() + b"\n" + jsonl(RECORDS[:1]))
    capped("extract", "in.jsonl", "--output", "out", "--model", "ske-fast")
    assert counts() == (len(SHAPES) + 1, 0, 1)
    assert [(reject["line"], "size limit" in reject["reason"]) for reject in rejects()] == [(len(SHAPES) + 1, True)]
    capped("score", "out", "--model", "buap-1")
    assert counts() == (len(SHAPES) + 1, 0, 1)
