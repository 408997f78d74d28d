import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from huggingface_hub import constants

from ske_core import Extractor, SkeError
from ske_core.candidates import prepare
from ske_core.model.assembly import load_network, new_model, new_network
from ske_core.model.network import span_ends
from ske_core.model.settings import PRESETS
from ske_core.model.span_model import SpanModel
from ske_core.model.torch_runtime import TorchRuntime, batches_by_budget
from ske_core.rankers import Model
from ske_core.rankers.span import SpanRanker, load_in_torch
from tests.support.corpus import RECORDS, documents, prepared

CPU = torch.device("cpu")
FAST = Model.find("ske-fast")
LONG = " ".join(record["abstract"] for record in RECORDS)
TEXTS = [prepared(""), *map(prepare, documents()), prepared("Rain"), prepared(LONG), prepared("")]


def scores(ranker):
    return np.concatenate([ranking.scores for ranking in ranker.rank(TEXTS)])


def batched(network, device=CPU, half=None):
    return SpanRanker(SpanModel.read(FAST.folder), TorchRuntime(network, device, half, 100_000))


@pytest.fixture(scope="module")
def reference():
    return scores(load_in_torch(FAST.folder, "cpu"))


@pytest.fixture
def network():
    return load_network(SpanModel.read(FAST.folder), FAST.folder)


def test_onnx_agrees_with_torch(reference):
    assert scores(FAST.load("cpu")) == pytest.approx(reference, abs=0.05)  # It may be in int8.
    assert np.abs(scores(FAST.load("cpu")) - reference).mean() < 0.002
    assert 0 <= reference.min() < reference.max() <= 1


def test_half_precision_batches_stay_near_the_reference(network, reference, monkeypatch):
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # Its 16-bit LSTM needs AVX-512.
    assert scores(batched(network, half=torch.bfloat16)) == pytest.approx(reference, abs=0.03)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_stays_near_the_reference(reference):
    assert scores(FAST.load("cuda")) == pytest.approx(reference, abs=0.03)


@pytest.mark.parametrize("changes", [{}, {"unit": "phrase", "interaction": "pool", "relatives": True}])
def test_padding_changes_no_score(tiny_encoder, changes):
    model = new_model(PRESETS["ske-base-cls"].changed({"encoder": str(tiny_encoder), **changes}))
    network = new_network(model).eval()
    alone, together = (scores(SpanRanker(model, TorchRuntime(network, CPU, None, budget))) for budget in (1, 100_000))
    assert together == pytest.approx(alone, abs=1e-6)


def test_a_batch_that_runs_out_of_memory_is_halved(network, reference):
    sizes = []

    def small_device(_, inputs):
        sizes.append(len(inputs[0]))
        if sizes[-1] > 3:
            raise torch.OutOfMemoryError

    network.register_forward_pre_hook(small_device)
    assert scores(batched(network)) == pytest.approx(reference, abs=1e-4)
    assert sizes[1] == sizes[0] // 2


def test_batches_are_sorted_by_length_within_a_budget():
    window = next(SpanModel.read(FAST.folder).cutter().cut(TEXTS[1]))
    windows = [replace(window, pieces=np.zeros(length)) for length in (50, 10, 200, 12, 48)]
    assert list(batches_by_budget(windows, 100)) == [[1, 3], [4, 0], [2]]


def test_a_span_is_its_ends_their_product_and_each_directions_change():
    words = torch.tensor([[[1.0, 2.0], [9.0, 9.0], [4.0, 7.0]]])  # forward state, backward state
    assert span_ends(words, torch.tensor([[0]]), torch.tensor([[3]])).tolist() == [[[1, 2, 4, 7, 4, 14, 4 - 1, 2 - 7]]]


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_cuda_without_a_gpu_is_an_error():
    with pytest.raises(SkeError, match="finds no GPU"):
        Extractor.load("ske-fast", device="cuda")


def test_ske_mini_holds_all_that_its_encoder_lacks(monkeypatch):
    from ske_core.model import assembly

    folder = Model.find("ske-mini").folder
    model = SpanModel.read(folder)
    monkeypatch.setattr(assembly, "_published", assembly._unpublished)  # The hub's weights, as random ones.
    trained = {name for name, part in load_network(model, folder).named_parameters() if part.requires_grad}
    assert trained == set(folder.arrays("network"))
    assert model.needs_hub(folder)
    assert len(model.architecture.revision) == 40


@pytest.mark.parametrize("name", ["ske-fast", "ske-mini"])
def test_a_shipped_model_is_trained_further_with_its_presets_settings(name):
    model = SpanModel.read(Model.find(name).folder)
    assert (model.architecture, model.schedule) == (PRESETS[name].architecture, PRESETS[name].schedule)


def test_an_unreachable_hub_is_one_line_with_the_way_out(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    monkeypatch.delenv("HF_HUB_CACHE", raising=False)
    assert constants.HF_HUB_OFFLINE
    with pytest.raises(SkeError, match=r"^cannot get the encoder .* use --model ske-fast.*$"):
        Extractor.load("ske-mini", device="cpu")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.json", '{"format_version": 2, "kind": "span"}', "upgrade SKE"),
        ("model.json", '{"format_version": 1, "kind": "os.system"}', "no ranker of kind"),
        ("model.json", '{"format_version": 1, "kind": "span"}', "damaged"),
        ("model.json", "{", "not a finished model folder"),
        ("weights.safetensors", "cut short", "cannot be read"),
        ("tokenizer.json", "{", "damaged"),
    ],
)
def test_a_damaged_model_folder_is_named(tmp_path, name, content, message):
    shutil.copytree(FAST.folder.path, tmp_path / "model")
    (tmp_path / "model" / name).write_text(content)
    with pytest.raises(SkeError, match=message):
        Extractor.load(tmp_path / "model")


def test_an_encoders_folder_cannot_run_code(tiny_encoder, tmp_path):
    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    (folder / "custom.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = json.loads((folder / "config.json").read_text())
    config["auto_map"] = {"AutoModel": "custom.Model", "AutoConfig": "custom.Config"}
    (folder / "config.json").write_text(json.dumps(config))
    model = new_model(PRESETS["ske-base-cls"].changed({"encoder": str(folder)}))
    network = new_network(replace(model, encoder_config=config | {"attn_implementation": "someone/kernel"}))
    assert network.words.transformer.config._attn_implementation == "sdpa"
    assert not (tmp_path / "ran").exists()
