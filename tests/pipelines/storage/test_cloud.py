import gzip
from pathlib import Path

import pytest

from pipelines.storage import lease, storage_for
from ske_core.errors import StorageError
from tests.support.corpus import RECORDS, SAMPLE, jsonl


def test_a_run_reads_writes_and_loads_its_model_in_the_bucket(ske, extract, bucket, sample_run):
    storage = storage_for(bucket.root)
    for number in range(4):
        storage.write(f"{bucket.root}/in/{number}.jsonl.gz", gzip.compress(jsonl(RECORDS[3 * number : 3 * number + 3])))
    storage.write(f"{bucket.root}/in/deeper/9.jsonl.gz", b"not matched")
    ske("export", "ske-fast", "--output", f"{bucket.root}/model")
    command = [f"{bucket.root}/in/*.gz", "--output", f"{bucket.root}/out"]
    extract(*command, "--model", "textrank")
    assert "12 scored" in extract(*command, "--model", f"{bucket.root}/model").err
    assert "12 reused" in extract(*command, "--model", f"{bucket.root}/model").err
    assert ske("show", f"{bucket.root}/out", "--format", "jsonl") == ske("show", sample_run, "--format", "jsonl")
    assert len(bucket.names("out/keyphrases/")) == 4
    assert bucket.later_pages


def test_a_transient_error_is_retried(extract, bucket):
    errors = [503]
    bucket.fault = lambda method, name: method == "POST" and "/keyphrases/" in name and errors and errors.pop()
    assert "12 scored" in extract(SAMPLE, "--output", f"{bucket.root}/out").err
    assert not errors


def test_a_refused_permission_is_one_line_and_the_run_goes_on_later(extract, bucket):
    bucket.fault = lambda method, name: method == "POST" and "/keyphrases/" in name and 403
    (line,) = extract(SAMPLE, "--output", f"{bucket.root}/out", status=1).err.splitlines()
    assert "gs://bucket/out/keyphrases/" in line
    assert "permission denied" in line
    assert "out/manifest.json" not in bucket.names()
    bucket.fault = lambda method, name: None
    extract(SAMPLE, "--output", f"{bucket.root}/out")
    assert "out/manifest.json" in bucket.names()


def test_missing_objects_and_foreign_prefixes_are_named(extract, bucket):
    assert "no such file" in extract(f"{bucket.root}/missing.jsonl", status=1).err
    assert "no such object or bucket" in extract(SAMPLE, "--output", "gs://other/out", status=1).err
    storage_for(bucket.root).write(f"{bucket.root}/out/mine.txt", b"mine")
    assert "not SKE's" in extract(SAMPLE, "--output", f"{bucket.root}/out", status=1).err


@pytest.mark.parametrize("remote", [False, True])
def test_only_the_first_create_wins(bucket, tmp_path, remote):
    path = f"{bucket.root if remote else tmp_path}/a/file"
    storage = storage_for(path)
    assert (storage.create(path, b"first"), storage.create(path, b"second"), storage.read(path)) == (
        True,
        False,
        b"first",
    )


def test_a_lease_keeps_other_machines_out_until_it_expires(bucket, monkeypatch, tmp_path):
    storage, path = storage_for(bucket.root), f"{bucket.root}/out/.lock"
    with storage.lock(path):
        held = storage.read(path)
        with pytest.raises(StorageError, match="another run"), storage.lock(path):
            pass
    assert bucket.names() == []
    storage.write(path, held)  # As a killed run leaves it: its own machine may go on at once.
    with storage.lock(path):
        assert storage.read(path) != held
    storage.write(path, held)
    monkeypatch.setenv("SKE_CACHE", str(Path(tmp_path, "another machine")))
    with pytest.raises(StorageError, match="another run"), storage.lock(path):
        pass
    monkeypatch.setattr(lease, "EXPIRY_SECONDS", 0)
    with storage.lock(path):
        assert storage.read(path) != held
