import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from ske_core.model import onnx_export, onnx_runtime
from ske_core.model.folder import ModelFolder
from ske_core.model.settings import PRESETS
from ske_core.training.classic import KINDS
from tests.support.corpus import RECORDS, SAMPLE, counts, rows, write_jsonl
from tests.support.encoders import write_tiny_encoder


@pytest.fixture
def train(ske, monkeypatch):
    monkeypatch.setattr(onnx_runtime, "_build", onnx_export.export)  # Spares each model a new process.
    few = write_jsonl("few.jsonl", RECORDS[:2])
    return lambda *flags, source=few, status=0: ske(
        "train", source, "--dev", few, "--output", "model", *flags, status=status
    )


@pytest.mark.parametrize("preset", [*PRESETS, *KINDS])
def test_each_preset_trains_saves_loads_and_scores(train, extract, tiny_encoder, preset):
    encoder = shutil.copytree(tiny_encoder, "encoder")
    said = train("--preset", preset, *([] if preset in KINDS else ["--encoder", encoder, "--passes", "1"])).err
    assert "absent from the text" in said
    assert f"--preset {preset}" in Path("model/README.md").read_text()
    shutil.rmtree(encoder)
    extract("few.jsonl", "--model", "model")
    assert [len(row["keyphrases"]) for row in rows()] == [10, 10]
    if preset.startswith("ske-"):
        assert onnx_runtime.cached_graph(ModelFolder.open(Path("model")))


def test_any_encoder_with_a_fast_tokenizer_serves(train, extract, tmp_path):
    train("--preset", "ske-mini", "--encoder", write_tiny_encoder(tmp_path / "roberta", "roberta"))
    extract(
        write_jsonl("long.jsonl", [{"text": " ".join(record["abstract"] for record in RECORDS)}]), "--model", "model"
    )
    assert counts() == (1, 0, 0)


def test_a_shipped_model_adapts_to_prepared_shards_and_exports(ske, train, extract):
    odd = [record | {"keyphrases": [record["abstract"].split()[-1].strip(".")]} for record in RECORDS]
    ske("prepare", write_jsonl("odd.jsonl", odd), "--output", "shards")
    long = write_jsonl(
        "long.jsonl", [{"text": " ".join(r["abstract"] for r in RECORDS), "keywords": "federated learning"}]
    )
    train("--init", "ske-fast", "--passes", "25", "--dev", "odd.jsonl", "--long-documents", long, source="shards")
    ske("export", "model", "--output", "copy")
    recall = []
    for model in ("ske-fast", "copy"):
        extract("odd.jsonl", "--model", model)
        recall.append(ske("evaluate", "out", "--json").json()[0]["recall@5"])
    assert recall[0] < 0.3 < 0.6 < recall[1]


@pytest.mark.parametrize(
    "flags",
    [["--preset", "huge"], ["--set", "depth=3"], ["--set", "loss=mse"], ["--passes", "0"], ["--init", "textrank"]],
)
def test_senseless_settings_are_refused(train, flags):
    assert train(*flags, status=2).err.count("\n") == 1


def test_documents_without_gold_are_refused(train):
    source = write_jsonl("plain.jsonl", [{"text": "Soil"}])
    assert "--gold-field" in train("--init", "ske-fast", source=source, status=1).err


@pytest.mark.skipif(sys.platform != "linux", reason="names the loopback interface")
def test_two_processes_train_the_model_that_one_does(ske, tiny_encoder):
    arguments = ["train", str(SAMPLE), "--dev", str(SAMPLE), "--preset", "ske-fast", "--encoder", str(tiny_encoder)]
    arguments += ["--passes", "1", "--device", "cpu", "--set", "dropout=0", "--set", "augment=false"]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    # The variables that torchrun sets.
    shared = os.environ | {
        "MASTER_ADDR": "127.0.0.1",
        "MASTER_PORT": port,
        "WORLD_SIZE": "2",
        "GLOO_SOCKET_IFNAME": "lo",
    }
    command = [sys.executable, "-m", "pipelines", *arguments, "--output", "two"]
    processes = [subprocess.Popen(command, env=shared | {"RANK": rank}) for rank in "01"]
    assert [process.wait(240) for process in processes] == [0, 0]
    ske(*arguments, "--output", "one")
    one, two = (ModelFolder.open(Path(name)).arrays("network")["head.hidden.weight"] for name in ("one", "two"))
    assert np.mean(np.abs(one - two) < 5e-4) > 0.98  # One step of Adam moves each weight by 2e-3.
