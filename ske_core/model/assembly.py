"""Builds a span model's torch network from its settings, the encoder's published weights and its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from torch import nn

from ske_core.errors import ModelError
from ske_core.model.folder import Arrays, ModelFolder
from ske_core.model.network import SpanNetwork
from ske_core.model.pair import PairNetwork
from ske_core.model.prior import Prior
from ske_core.model.settings import Architecture, Preset
from ske_core.model.span_model import SpanModel
from ske_core.model.windows import MIN_WINDOW

_MAX_PIECES = 512
_ENCODER_FILES = [
    "config.json",
    "model*.safetensors*",
    "tokenizer*",
    "special_tokens_map.json",
    "vocab.*",
    "merges.txt",
]


def new_model(preset: Preset) -> SpanModel:
    """An untrained model, with the tokenizer and configuration of the preset's encoder."""
    settings = preset.architecture
    source = _fetch(settings)
    with _transformers(settings) as transformers:
        config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
        tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
    if not tokenizer.is_fast:
        raise ModelError(f"{settings.encoder}: has no fast tokenizer (tokenizer.json); name another encoder")
    # RoBERTa's positions start at 2, which only its tokenizer's limit tells.
    limit = min(_MAX_PIECES, tokenizer.model_max_length, getattr(config, "max_position_embeddings", _MAX_PIECES))
    if limit < 2 * MIN_WINDOW - 32:
        raise ModelError(f"{settings.encoder}: reads {limit} pieces at once, and SKE needs {2 * MIN_WINDOW - 32}")
    if not Path(settings.encoder).is_dir():
        settings = replace(settings, revision=Path(source).name)  # The hub's cache names a snapshot by its commit.
    stored = _harmless(config.to_diff_dict())
    return SpanModel(
        settings, preset.schedule, stored, limit, tokenizer.backend_tokenizer.to_str(), Prior.empty(), {}, 0.5
    )


def new_network(model: SpanModel) -> nn.Module:
    """The network before training: the published encoder, and a table of its word pieces' principal components."""
    transformer = _published(model)
    network = _network(model, transformer if model.architecture.contextual else None)
    if isinstance(network, SpanNetwork) and network.words.table is not None:
        table = network.words.table.weight.data
        vectors = transformer.get_input_embeddings().weight.data
        vectors = vectors - vectors.mean(dim=0)
        components = vectors @ torch.linalg.eigh(vectors.T @ vectors).eigenvectors.flip(1)[:, : table.shape[1]]
        table[:, : components.shape[1]] = components / components.std() / 2
    return network


def load_network(model: SpanModel, folder: ModelFolder) -> nn.Module:
    """The trained network. The hub is asked only for what the folder does not hold."""
    weights = {name: torch.from_numpy(array) for name, array in folder.arrays("network").items()}
    transformer = None
    if model.architecture.contextual:
        transformer = _published(model) if model.needs_hub(folder) else _unpublished(model)
    network = _network(model, transformer)
    needed = {name for name, parameter in network.named_parameters() if parameter.requires_grad}
    try:
        missing = needed.intersection(network.load_state_dict(weights, strict=False).missing_keys)
    except RuntimeError as error:
        raise ModelError(f"{folder.path}: the weights do not fit the settings; copy the model again") from error
    if missing:
        raise ModelError(f"{folder.path}: the weights lack {min(missing)}; copy the model again")
    return network.eval()


def stored_weights(network: nn.Module, whole: bool) -> Arrays:
    """What was trained, in half precision; with `whole`, also the rest of the encoder, unrounded."""
    return {
        name: (parameter.half() if parameter.requires_grad else parameter).detach().cpu().numpy()
        for name, parameter in network.named_parameters()
        if whole or parameter.requires_grad
    }


def _network(model: SpanModel, transformer: Any) -> nn.Module:
    settings = model.architecture
    if transformer is not None:
        if hasattr(transformer, "pooler"):
            transformer.pooler = None
        if settings.tuned_layers is not None:
            transformer.requires_grad_(False)
            layers = next(module for module in transformer.modules() if isinstance(module, nn.ModuleList))
            layers[max(len(layers) - settings.tuned_layers, 0) :].requires_grad_(True)
    if settings.unit == "pair":
        return PairNetwork(transformer)
    return SpanNetwork(settings, transformer, model.encoder_config["vocab_size"], model.schedule.dropout)


def _published(model: SpanModel) -> Any:
    settings = model.architecture
    source = _fetch(settings)
    with _transformers(settings) as transformers:
        return transformers.AutoModel.from_pretrained(
            source,
            config=transformers.AutoConfig.for_model(**_harmless(model.encoder_config)),
            dtype=torch.float32,
            use_safetensors=True,
            trust_remote_code=False,
        )


def _unpublished(model: SpanModel) -> Any:
    with _transformers(model.architecture) as transformers:
        config = transformers.AutoConfig.for_model(**_harmless(model.encoder_config))
        return transformers.AutoModel.from_config(config, dtype=torch.float32, trust_remote_code=False)


def _harmless(config: dict[str, Any]) -> dict[str, Any]:
    """Without the entries through which a configuration can name code or other files to load."""
    risky = ("auto_map", "implementation", "quantization", "kernel", "transformers_weights", "custom_pipelines")
    return {key: value for key, value in config.items() if key[0] != "_" and not any(word in key for word in risky)}


def _fetch(settings: Architecture) -> str:
    """The encoder's folder. Left to itself, transformers reports an unreachable hub as a missing file."""
    if Path(settings.encoder).is_dir():
        return settings.encoder
    import huggingface_hub as hub

    hub.logging.set_verbosity_error()
    hub.utils.disable_progress_bars()
    try:
        return str(hub.snapshot_download(settings.encoder, revision=settings.revision, allow_patterns=_ENCODER_FILES))
    except (OSError, ValueError, hub.errors.HfHubHTTPError) as error:
        raise ModelError(
            f"cannot get the encoder {settings.encoder} from the model hub ({_first_line(error)}). "
            "Without a network, use --model ske-fast, or a folder that `ske export` wrote."
        ) from error


@contextmanager
def _transformers(settings: Architecture) -> Iterator[Any]:
    """The package, with its chatter off and its failures as one line."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield transformers
    except (OSError, ValueError) as error:
        raise ModelError(f"{settings.encoder}: cannot be loaded as an encoder ({_first_line(error)})") from error


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200]
