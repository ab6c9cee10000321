"""The language model cue against a real llama.cpp server, with a model too small to be any good."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest

import cuefuse
from cuefuse import CuefuseError, LanguageModel, Text

MODEL, REVISION = "HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac"
SERVER = shutil.which("llama-server", path=os.pathsep.join([f"{sys.prefix}/llama.cpp/bin", os.environ["PATH"]]))
KEY = "the-key-of-this-test-server"

pytestmark = pytest.mark.skipif(not SERVER, reason="llama-server is not installed")


def write_gguf(path):
    """The hub has this model as safetensors, and llama.cpp's own converter needs torch."""
    import gguf
    from huggingface_hub import snapshot_download
    from safetensors import deserialize

    folder = Path(snapshot_download(MODEL, revision=REVISION, allow_patterns=["*.json", "model.safetensors"]))
    config, vocabulary = (json.loads((folder / name).read_bytes()) for name in ("config.json", "tokenizer.json"))
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    tokens, special = vocabulary["model"]["vocab"], {token["content"] for token in vocabulary["added_tokens"]}
    tokens = sorted(tokens, key=tokens.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in deserialize((folder / "model.safetensors").read_bytes()):
        values = (np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16).view(np.float32)  # bfloat16
        if count := heads.get(name.split(".")[-2]):  # llama.cpp pairs the rotated dimensions differently
            values = values.reshape(count, 2, -1, tensor["shape"][1]).swapaxes(1, 2)
        values = values.reshape(tensor["shape"]).astype(np.float16 if len(tensor["shape"]) > 1 else np.float32)
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    write_gguf(weights := tmp_path_factory.mktemp("llama") / "model.gguf")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --ctx-size 1024 --parallel 1 --threads 1 --temp 0 --api-key {KEY}"
    with subprocess.Popen([SERVER, "--model", weights, *options.split()], stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(600):
                try:
                    build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/health").close()
                    break
                except OSError:
                    assert server.poll() is None, "llama-server stopped"
                    time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()
            weights.unlink()


def talk(folder, texts):
    cuefuse.write(Text(np.arange(len(texts)) * 5, np.arange(len(texts)) * 5 + 5, texts), folder / "talk.vtt")
    return folder / "talk.vtt"


def test_a_real_server_answers_in_the_shape_that_is_asked(url, tmp_path):
    path = talk(tmp_path, ["The harbour was closed by the storm.", "In football, the home side won."])
    [recording] = cuefuse.Dataset(path, llm=LanguageModel("small", url, key=KEY))
    proposed = cuefuse.extract(recording, "llm_chapters")
    assert proposed.starts.tolist() in ([0], [0, 5])
    assert proposed.texts[0]
    assert cuefuse.segment(recording, pipeline="chapters").cover(10)


@pytest.mark.parametrize(("key", "cause"), [("wrong", "refused the key"), (KEY, "context size")])
def test_a_real_server_s_refusal_is_explained(url, tmp_path, key, cause):
    path = talk(tmp_path, ["The harbour was closed by the storm."] * 200)
    [recording] = cuefuse.Dataset(path, llm=LanguageModel("small", url, key=key))
    with pytest.raises(CuefuseError, match=cause):
        cuefuse.extract(recording, "llm_chapters")
