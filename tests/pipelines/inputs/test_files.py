"""Files as people save them give the clean file's rows, or a message that names the cause."""

import bz2
import csv
import gzip
import io
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.support.corpus import RECORDS, counts, jsonl, rejects, rows, write_jsonl

FEW = RECORDS[:3]
CLEAN = jsonl(FEW)
LINES = CLEAN.splitlines(keepends=True)


def delimited(delimiter, gold="; ".join):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(FEW[0]), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(record | {"keyphrases": gold(record["keyphrases"])} for record in FEW)
    return text.getvalue().encode()


def parquet():
    sink = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(FEW), sink)
    return sink.getvalue()


SAME = {
    "windows.jsonl": b"\xef\xbb\xbf" + b"\r\n\r\n".join(CLEAN.splitlines()),
    "données [1] (copy).jsonl": CLEAN,
    "members.jsonl.gz": gzip.compress(LINES[0]) + gzip.compress(b"".join(LINES[1:])),
    "a.jsonl.bz2": bz2.compress(CLEAN),
    "a.JSONL.zst": pa.compress(CLEAN, "zstd", asbytes=True),
    "nulls.jsonl": jsonl(record | {"body": None, "text": float("nan")} for record in FEW),
    "keywords.jsonl": jsonl(r | {"keyphrases": None, "Keywords": "; ".join(r["keyphrases"]) + ";"} for r in FEW),
    "tokens.jsonl": jsonl(record | {"abstract": record["abstract"].split(" ")} for record in FEW),
    "comma.csv": delimited(","),
    "excel.csv": b"\xef\xbb\xbfsep=;\r\n" + delimited(";") + b";;;\r\n",
    "pandas.csv.gz": gzip.compress(delimited(",", gold=repr)),
    "tabs.tsv": delimited("\t"),
    "a.parquet": parquet(),
}


@pytest.mark.parametrize("name", SAME)
def test_a_file_gives_the_clean_files_rows(extract, sample_run, name):
    Path(name).write_bytes(SAME[name])
    extract(name)
    assert (rows(), counts()) == (rows(sample_run)[:3], (3, 0, 0))


def test_fields_match_in_any_case_and_depth_and_keep_their_own_names(extract):
    record = {"ID": 7.0, "Meta": {"Title": "Graph theory", "year": 1999}, "url": "u"}
    write_jsonl("in.jsonl", [record, {"Meta": {"Title": "Soil"}}])
    extract("in.jsonl", "--text-fields", "meta.title", "--keep-fields", "meta.year,url")
    assert [(row["id"], row["meta.year"], row["url"]) for row in rows()] == [
        ("7", 1999, "u"),
        ("in.jsonl:2", None, None),
    ]
    assert rows()[0]["keyphrases"][0]["occurrences"][0]["field"] == "Meta.Title"


def test_a_folder_of_text_files_is_a_corpus(extract):
    Path("texts/inner").mkdir(parents=True)
    for name, content in {
        "a.txt": b"\xef\xbb\xbfSoil",
        "inner/a.txt": b"Rain",
        "b.txt": b"caf\xe9",
        "x.pdf": b"",
        ".a.txt": b"",
    }.items():
        Path("texts", name).write_bytes(content)
    assert "x.pdf" in extract("texts").err
    assert [(row["id"], row["keyphrases"][0]["text"]) for row in rows()] == [("a.txt", "Soil"), ("inner/a.txt", "Rain")]
    assert [Path(reject["file"]).name for reject in rejects()] == ["b.txt"]


def test_a_glob_reads_each_file_once_and_an_id_may_stand_twice(extract):
    write_jsonl("a.jsonl", FEW)
    write_jsonl("b.jsonl", FEW[:1])
    extract("*.jsonl", "a.jsonl")
    assert [row["id"] for row in rows()] == ["wind", "federated", "soil", "wind"]


BAD_LINES = {
    "broken JSON": b'{"title": "cut',
    "not a JSON object": b'"text"',
    "invalid UTF-8": b'{"title": "caf\xe9"}',
    "a lone surrogate": rb'{"title": "\ud800"}',
    "no text field": b'{"headline": "x"}',
    "holds no text": b'{"title": {"en": "x"}}',
    "recursion": b"[" * 100_000,
    "the gold is neither": b'{"title": "x", "keywords": [{"a": 1}]}',
    "limit of 16,000,000 characters": b'{"title": "%s"}' % (b"x" * 16_000_001),
}


@pytest.mark.parametrize("reason", BAD_LINES)
def test_one_bad_line_is_rejected_and_the_rest_is_as_clean(extract, sample_run, reason):
    Path("in.jsonl").write_bytes(b"".join([LINES[0], b"\n", BAD_LINES[reason], b"\n", *LINES[1:]]))
    assert "1 rejected" in extract("in.jsonl").err
    (reject,) = rejects()
    assert (Path(reject["file"]).name, reject["line"]) == ("in.jsonl", 3)
    assert reason in reject["reason"]
    assert reject["record"].encode()[:8] == BAD_LINES[reason][:8]
    assert (rows(), counts()) == (rows(sample_run)[:3], (3, 0, 1))


def test_rows_of_a_table_that_cannot_be_used_are_rejected_by_their_line(extract):
    Path("in.csv").write_bytes(b'Export\nid,text\n1,"Soil\nwater"\n2,Rain, wind\n3,"a"b\n4,Heat\n')
    extract("in.csv", "--max-reject-rate", "1")
    assert [row["id"] for row in rows()] == ["1", "4"]
    assert [reject["line"] for reject in rejects()] == [1, 5, 6]


def test_tab_separated_text_may_begin_with_a_quotation(extract):
    Path("in.tsv").write_text('id\ttext\n1\t"Smart" power grids\n')
    extract("in.tsv", "--vocabulary", "power grid")
    assert rows()[0]["keyphrases"][0]["occurrences"] == [{"field": "text", "start": 8, "end": 19}]


REFUSED = {
    "array.json": (json.dumps(FEW, indent=1).encode(), "jq -c"),
    "wide.jsonl": (CLEAN.decode().encode("utf-16"), "UTF-16"),
    "wide.csv": (CLEAN.decode().encode("utf-16-le"), "UTF-16"),
    "cut.jsonl.gz": (gzip.compress(CLEAN)[:-4], "truncated"),
    "cut.jsonl.bz2": (bz2.compress(CLEAN)[:-20], "truncated"),
    "cut.jsonl.zst": (SAME["a.JSONL.zst"][:-20], "truncated"),
    "cut.parquet": (parquet()[:-20], "truncated"),
    "packed.jsonl": (gzip.compress(CLEAN), "gzip"),
    "news.jsonl": (b'{"Headline": "A b", "Story": "C d", "n": 1}', "--text-fields Headline,Story."),
    "quote.csv": (b'id,text\n1,"open\n2,b\n3,c\n', "line 2"),
    "empty.jsonl": (b"", "no records"),
    "broken.jsonl": (LINES[0] + b"{\n" * 5, "broken JSON"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_cannot_be_read_fails_with_its_name_and_the_cause(extract, name):
    content, cause = REFUSED[name]
    Path(name).write_bytes(content)
    (line,) = extract(name, status=1).err.splitlines()
    assert name in line
    assert cause in line
    assert not Path("out/manifest.json").exists()


def test_other_failures_name_their_cause(extract):
    Path("in.jsonl").write_bytes(CLEAN + b"{\n")
    assert "no file matches" in extract("*.csv", status=1).err
    assert "no record has the field doi" in extract("in.jsonl", "--id-field", "doi", status=1).err
    assert "1 of 4 records were rejected" in extract("in.jsonl", "--max-reject-rate", "0.2", status=1).err
