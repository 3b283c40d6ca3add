"""A real chat model behind llama.cpp's server, on loopback. `make llama-test` runs these tests."""

import json
import os
import socket
import subprocess
import time
from pathlib import Path

import gguf
import httpx
import pytest
from huggingface_hub import snapshot_download
from safetensors.torch import load_file

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"


def convert(folder, target):
    """Write a Llama-style model as GGUF, since conda-forge's llama.cpp has no converter."""
    config, tokenizer, settings = (
        json.loads((folder / f"{name}.json").read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    layers, heads = (
        config["num_hidden_layers"],
        {"q": config["num_attention_heads"], "k": config["num_key_value_heads"]},
    )
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(layers)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q"])
    writer.add_head_count_kv(heads["k"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges(
        [token if isinstance(token, str) else " ".join(token) for token in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(settings["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    for name, tensor in load_file(folder / "model.safetensors").items():
        weights = tensor.float().numpy()
        if count := heads.get(name.removesuffix("_proj.weight").rpartition(".")[2]):
            # llama.cpp rotates neighbouring dimensions, where transformers rotates the two halves.
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(name, [".weight"]), gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture(scope="session")
def llama(tmp_path_factory):
    """The server's base address. LLAMA_MODEL may name a GGUF file of your own."""
    work = tmp_path_factory.mktemp("llama")
    model = os.environ.get("LLAMA_MODEL") or work / "model.gguf"
    if not Path(model).exists():
        convert(
            Path(snapshot_download(MODEL, allow_patterns=["config.json", "tokenizer*", "model.safetensors"])),
            model,
        )
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    command = ["llama-server", "--model", model, "--host", "127.0.0.1", "--port", str(port), "--offline"]
    with (
        (work / "server.log").open("w") as log,
        subprocess.Popen(
            [*command, "--ctx-size", "4096", "--parallel", "1"], stdout=log, stderr=log
        ) as server,
    ):
        while not ready(url):
            assert server.poll() is None, (work / "server.log").read_text()
            time.sleep(0.2)
        yield url
        server.terminate()


def ready(url):
    try:
        return httpx.get(f"{url}/health").is_success
    except httpx.TransportError:
        return False
