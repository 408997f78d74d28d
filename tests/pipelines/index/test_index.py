import json
import os
import signal
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest

from pipelines.index import night, snapshots, tables
from pipelines.storage import absolute
from pipelines.storage.folder import Folder
from tests.support.corpus import RECORDS, SAMPLE, many_records, rows, write_jsonl
from tests.support.processes import SKE, running, wait_for

QUANTUM = {"id": "new", "title": "Quantum annealing", "abstract": "We apply quantum annealing to routing."}
FLAGS = ["--model", "ske-fast", "--workers", "1"]


@pytest.fixture
def index(ske):
    def run(records, *flags, to="index", status=0):
        outcome = ske("index", write_jsonl("in.jsonl", records), "--index", to, *FLAGS, *flags, status=status)
        return outcome if status else outcome.json()[0]

    return run


@pytest.fixture(params=["disk", "bucket"])
def place(request):
    return "index" if request.param == "disk" else request.getfixturevalue("bucket").root + "/index"


def found(ske, query, place="index"):
    return [row["id"] for row in ske("search", place, query, "--json").json()]


def contents(place="index"):
    """The newest snapshot's rows, however they are dealt into buckets."""
    folder = Folder(absolute(place))
    data, result = snapshots.latest(folder).data, {}
    for table, columns in {"documents": None, "postings": None, "phrases": ["key", "text", "documents"]}.items():
        parts = (folder.read_table(name, columns)[0].to_pylist() for name in folder.names(f"{data}/{table}"))
        result[table] = sorted(json.dumps(row) for part in parts for row in part)
    return result


def test_a_night_scores_only_what_changed_and_equals_a_fresh_index(ske, index, place, monkeypatch):
    assert index(RECORDS, to=place) == {"read": 12, "scored": 12, "reused": 0, "rejected": 0, "removed": 0}
    tonight = [
        QUANTUM,
        RECORDS[1] | {"title": "Quantum annealing"},
        *(record | {"year": 1} for record in RECORDS[:1:-1]),
    ]
    monkeypatch.setattr(night, "_MIN_BUCKETS", 8)  # As when the corpus has grown.
    assert index(tonight, to=place) == {"read": 12, "scored": 2, "reused": 10, "rejected": 0, "removed": 1}
    monkeypatch.setattr(night, "_MIN_BUCKETS", 2)
    index(tonight, to="fresh")
    assert contents(place) == contents("fresh")
    assert sorted(found(ske, "QUANTUM annealings", place)) == ["federated", "new"]
    assert found(ske, "wind turbine", place) == []
    (lists,) = ske("phrases", place, "--json").json()
    assert {
        "key": "quantum anneal",
        "text": "quantum annealing",
        "documents": 2,
        "previous_documents": 0,
        "gain": 2,
    } in lists["rising"][:3]


def test_the_index_holds_extracts_phrases_as_plain_parquet(index, sample_run):
    index(RECORDS)
    stored = duckdb.sql("select id, key, score from 'index/data/*/postings/*.parquet'").fetchall()
    expected = [(row["id"], phrase["key"], phrase["score"]) for row in rows(sample_run) for phrase in row["keyphrases"]]
    assert sorted(stored) == sorted(expected)


def test_append_adds_and_replaces_and_removes_nothing(index):
    index(RECORDS[:6])
    changed = RECORDS[0] | {"title": "Other"}
    assert index([changed, *RECORDS[5:]], "--append") == {
        "read": 8,
        "scored": 7,
        "reused": 1,
        "rejected": 0,
        "removed": 0,
    }
    assert index([], "--append")["read"] == 0
    index([changed, *RECORDS[1:]], to="fresh")
    assert contents() == contents("fresh")
    assert "no id" in index([{"text": "Soil"}], "--append", status=1).err


def test_another_model_scores_everything_again(index):
    index(RECORDS)
    assert "without --append" in index([QUANTUM], "--append", "--model", "textrank", status=1).err
    assert index(RECORDS, "--model", "textrank")["scored"] == 12


def test_removing_most_of_the_index_needs_a_flag(ske, index):
    index(RECORDS)
    assert "remove 10 of the index's 12" in index(RECORDS[:2], status=1).err
    assert found(ske, "coral bleaching") == ["coral"]
    assert index(RECORDS[:2], "--allow-removal")["removed"] == 10


def test_an_id_that_stands_twice_is_named(ske):
    outcome = ske("index", write_jsonl("in.jsonl", [*RECORDS, QUANTUM | {"id": "soil"}]), "--index", "index", *FLAGS)
    assert "(soil)" in outcome.err
    assert outcome.json() == [{"read": 13, "scored": 12, "reused": 0, "rejected": 1, "removed": 0}]
    assert found(ske, "cover crop") == ["soil"]


def test_old_snapshots_are_pruned(index):
    for _ in range(3):
        index(RECORDS[:2], "--keep", "2")
    assert [path.name[:8] for path in sorted(Path("index").glob("*/*"))] == ["00000002", "00000003"] * 2


def test_a_search_reads_only_the_row_groups_that_hold_its_key(ske, index, monkeypatch):
    monkeypatch.setattr(tables, "POSTINGS_A_GROUP", 4)
    index(RECORDS)
    read, groups = pq.ParquetFile.read_row_groups, []
    monkeypatch.setattr(
        pq.ParquetFile, "read_row_groups", lambda file, wanted, **k: read(file, groups.extend(wanted) or wanted, **k)
    )
    assert found(ske, "coral bleaching") == ["coral"]
    assert len(groups) == 1


def start_night(place):
    """A night in another process, which has scored a part of its documents."""
    records = [*RECORDS, *many_records(200, padding=4000)]
    return records, running(*SKE, "index", write_jsonl("big.jsonl", records), "--index", place, *FLAGS)


def has_scored(place):
    return lambda: any(name.endswith(".parquet") for name in Folder(absolute(place)).names("work/00000002-scored"))


def test_a_killed_night_leaves_yesterdays_and_is_taken_up(ske, index, place):
    index(RECORDS, to=place)
    yesterday = contents(place)
    records, night_run = start_night(place)
    with night_run as process:
        wait_for(has_scored(place), process)
    assert contents(place) == yesterday
    (counted,) = ske("index", "big.jsonl", "--index", place, *FLAGS).json()
    assert counted["reused"] > 12
    assert counted["scored"] + counted["reused"] == len(records) == len(contents(place)["documents"])
    assert not Folder(absolute(place)).names("work")


def test_of_two_overlapping_nights_one_is_published_whole(ske, index, place):
    index(RECORDS, to=place)
    with start_night(place)[1] as slow:
        wait_for(has_scored(place), slow)
        os.killpg(slow.pid, signal.SIGSTOP)
        index([*RECORDS, QUANTUM], to=place)
        os.killpg(slow.pid, signal.SIGCONT)
        errors = slow.communicate(timeout=120)[1]
    assert (slow.returncode, "another run published" in errors) == (1, True)
    index([*RECORDS, QUANTUM], to="fresh")
    assert contents(place) == contents("fresh")


def test_the_conditional_write_decides_a_race_that_no_look_could(index, place, monkeypatch):
    index(RECORDS[:2], to=place)
    won = contents(place)
    with monkeypatch.context() as blind:
        blind.setattr(snapshots, "_numbers", lambda _: [])
        index(RECORDS, to=place, status=1)
    assert contents(place) == won


def test_results_and_indexes_do_not_share_a_folder(ske, sample_run):
    assert "holds SKE's results" in ske("index", SAMPLE, "--index", sample_run, *FLAGS, status=1).err
    assert "no finished index" in ske("search", sample_run, "soil", status=1).err
