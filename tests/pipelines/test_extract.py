import gzip
import json
import math
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from ske_core import candidates
from ske_core.rankers.textrank import TextRank
from tests.support.corpus import (
    HARD_TEXTS,
    RECORDS,
    SAMPLE,
    counts,
    jsonl,
    manifest,
    many_records,
    rejects,
    rows,
    write_jsonl,
)
from tests.support.processes import SKE


def test_the_sample_gives_good_phrases_with_exact_offsets(sample_run):
    for record, row in zip(RECORDS, rows(sample_run), strict=True):
        assert (row["id"], len(row["keyphrases"])) == (record["id"], 10)
        for phrase in row["keyphrases"]:
            assert phrase["text"] in [record[at["field"]][at["start"] : at["end"]] for at in phrase["occurrences"]]
    assert json.loads((sample_run / "metrics.json").read_text())["f1@5"] > 0.5
    assert counts(sample_run) == (12, 0, 0)
    assert len(pd.read_parquet(sample_run / "keyphrases")) == len(pd.read_parquet(sample_run / "spans")) == 12


def test_workers_order_and_neighbours_change_no_row(extract):
    records = many_records(40, padding=10_000)
    Path("in.jsonl.gz").write_bytes(gzip.compress(jsonl(records)))
    extract("in.jsonl.gz", "--workers", "2", "--output", "two")
    extract(write_jsonl("reversed.jsonl", records[::-1]))
    assert rows("two") == rows()[::-1]
    assert len(manifest("two")["shards"]["keyphrases"]) == 4
    assert Path("two/metrics.json").read_text() == Path("out/metrics.json").read_text()


def test_prepare_then_score_is_extract_and_another_model_replaces_the_rows(ske, sample_run):
    ske("prepare", SAMPLE, "--output", "out")
    assert "not scored" in ske("show", "out", status=1).err
    (spans,) = Path("out/spans").iterdir()
    tagged_at = spans.stat().st_mtime_ns
    ske("score", "out", "--model", "textrank", "--top-k", "3")
    assert [len(row["keyphrases"]) for row in rows()] == [3] * 12
    ske("score", "out", "--model", "ske-fast")
    assert rows() == rows(sample_run)
    assert spans.stat().st_mtime_ns == tagged_at


def test_a_rerun_reuses_only_what_is_unchanged(extract):
    records = many_records(26, padding=10_000)
    extract(write_jsonl("in.jsonl", records))
    before = rows()
    extract("in.jsonl")
    assert (counts(), rows()) == ((0, 26, 0), before)
    records[-1]["title"] = "Quantum annealing"
    extract(write_jsonl("in.jsonl", records))
    assert 0 < counts()[0] <= 13 <= counts()[1]
    assert rows()[:-1] == before[:-1]
    assert "quantum anneal" in [phrase["key"] for phrase in rows()[-1]["keyphrases"]]
    for changed in (
        ["--top-k", "5"],
        ["--text-fields", "title"],
        ["--candidates", "paper"],
        ["--stop-phrases", "soil"],
    ):
        extract("in.jsonl", *changed)
        assert (counts(), len(rows())) == ((26, 0, 0), 26)


def test_a_damaged_shard_is_made_again(extract, sample_run):
    extract(SAMPLE)
    for shard in Path("out").glob("*/*.parquet"):
        shard.write_bytes(shard.read_bytes()[:100])
    extract(SAMPLE)
    assert rows() == rows(sample_run)


def test_tfidf_counts_documents_in_the_users_corpus(extract):
    texts = ["Soil, soil, rain.", "Rain, wind.", "Rain, heat."]
    extract(write_jsonl("in.jsonl", [{"text": text, "padding": "x" * 2**17} for text in texts]), "--model", "tfidf")
    scores = {phrase["key"]: phrase["score"] for phrase in rows()[0]["keyphrases"]}
    assert scores == pytest.approx({"soil": 2 * math.log(4 / 1), "rain": math.log(4 / 3)})


def test_a_document_that_breaks_the_ranker_is_a_reject_and_its_neighbours_are_scored(extract, monkeypatch):
    rank = TextRank.rank
    monkeypatch.setattr(
        TextRank, "rank", lambda self, found: rank(self, (d if d.document.id != "soil" else 1 / 0 for d in found))
    )
    extract(SAMPLE, "--model", "textrank")
    assert counts() == (11, 0, 1)
    assert [(reject["line"], "ZeroDivisionError" in reject["reason"]) for reject in rejects()] == [(3, True)]


def test_a_document_that_breaks_the_miner_is_a_reject_and_its_neighbours_keep_their_own_text(extract, monkeypatch):
    mine = candidates.mine
    monkeypatch.setattr(candidates, "mine", lambda found, *rest: 1 / 0 if "Hail" in found.words else mine(found, *rest))
    records = [{"text": "Rain."}, {"other": 1}, {"text": "Hail."}, {"text": "Soil."}]
    extract(write_jsonl("in.jsonl", records), "--model", "textrank")
    assert [row["keyphrases"][0]["text"] for row in rows()] == ["Rain", "Soil"]
    assert [(reject["line"], "ZeroDivisionError" in reject["reason"]) for reject in rejects()] == [
        (2, False),
        (3, True),
    ]


def test_other_languages_are_counted(extract):
    assert "not English: 2" in extract(HARD_TEXTS).err
    assert counts() == (27, 0, 0)
    assert not Path("out/metrics.json").exists()


def test_a_folder_that_is_not_ours_is_left_alone(extract):
    Path("out/keyphrases").mkdir(parents=True)
    Path("out/keyphrases/thesis.parquet").write_text("mine")
    assert "not SKE's" in extract(SAMPLE, status=1).err
    assert [path.name for path in Path("out").rglob("*")] == ["keyphrases", "thesis.parquet"]


def test_a_mistyped_rerun_leaves_a_finished_folder_whole(extract):
    extract(SAMPLE)
    assert extract("missing.jsonl", status=1).err == "ske: missing.jsonl: no such file or folder\n"
    assert "no such model" in extract(SAMPLE, "--model", "ske-huge", status=1).err
    assert "no such file" in extract(SAMPLE, "--stop-phrases", "stop.txt", status=1).err.lower()
    assert counts() == (12, 0, 0)


@pytest.mark.parametrize(
    "flags",
    [
        ["--top-k", "0"],
        ["--topk", "5"],
        ["--runner", "Nonsense"],
        ["--gpu", "nvidia-l4"],
        ["--no-wait"],
        ["--output", ""],
    ],
)
def test_wrong_usage_is_one_line_and_status_2(extract, flags):
    assert extract(SAMPLE, *flags, status=2).err.count("\n") == 1
    assert not Path("out").exists()


def test_help_imports_nothing_heavy():
    done = subprocess.run([SKE[0], "-X", "importtime", *SKE[1:], "--help"], capture_output=True, text=True, check=True)
    assert "extract" in done.stdout
    assert not {"numpy", "torch", "pyarrow", "apache_beam"} & set(done.stderr.split())


def test_evaluate_gives_the_runs_metrics_and_compares_runs(ske, extract, sample_run):
    stored = json.loads((sample_run / "metrics.json").read_text())
    assert ske("evaluate", sample_run, "--json").json()[0] | {"format_version": 1} == stored
    extract(SAMPLE, "--model", "textrank")
    (compared,) = ske("evaluate", "out", sample_run, "--json").json()
    gain = compared["differences"][0]["figures"]["f1@5"]
    assert gain["difference"] == pytest.approx(stored["f1@5"] - compared["runs"][0]["f1@5"])
    assert gain["low"] < gain["difference"] < gain["high"]
    assert "map" in ske("evaluate", "out", sample_run, "--protocol", "macro").out
    assert "--top-k 15" in ske("evaluate", "out", "--protocol", "semeval").err


def test_text_prints_offsets_into_the_file(ske):
    Path("one.txt").write_bytes("\ufeffCafé notes.\r\nWe study graph theory.".encode())
    (entry,) = ske("text", "one.txt", "--model", "ske-fast", "--json", "--vocabulary", "graph theory").json()
    assert entry["occurrences"] == [{"field": "text", "start": 22, "end": 34}]


def test_a_manifest_that_lacks_a_part_is_named(ske, extract):
    extract(SAMPLE)
    Path("out/manifest.json").write_text('{"format_version": 1}')
    assert "manifest.json: is damaged" in ske("show", "out", status=1).err
