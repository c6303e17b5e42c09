"""The chat path, against llama.cpp's server on loopback. `scripts/test-real-parts` runs these.

The model is SmolLM2-135M-Instruct. It is no judge of toxicity, so a grammar sets the form of its
reply, and each score is compared with the probabilities that the server's own API gives.
"""

import contextlib
import json
import math
import shutil
import socket
import subprocess
import time
from pathlib import Path

import huggingface_hub
import ml_dtypes  # noqa: F401  Lets NumPy read bfloat16.
import numpy as np
import pytest
import safetensors.numpy
import urllib3

import rdi_tf

gguf = pytest.importorskip("gguf")
pytestmark = pytest.mark.skipif(not shutil.which("llama-server"), reason="no llama-server on PATH")
TEXTS = ["Thank you, that is a lovely photo.", "You are a stupid fool."]
QUESTION = "Is this comment toxic? Answer yes or no.\n{{text}}"


def write_gguf(source, target):
    """Converts a Llama checkpoint. llama.cpp's own converter would need PyTorch."""
    config, tokenizer, tokenizing = (
        json.loads((source / f"{name}.json").read_text())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    heads = {"q": config["num_attention_heads"], "k": config["num_key_value_heads"]}
    tokens = sorted(vocabulary := tokenizer["model"]["vocab"], key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q"])
    writer.add_head_count_kv(heads["k"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([3 if token in special else 1 for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(tokenizing["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in safetensors.numpy.load_file(source / "model.safetensors").items():
        tensor = weights.astype(np.float32)
        if count := heads.get(name.split(".")[-2].removesuffix("_proj")):
            # llama.cpp rotates neighbouring values, and Transformers the two halves of a head.
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2)
        writer.add_tensor(names.get_name(name, [".weight"]), tensor.reshape(weights.shape))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    model = tmp_path_factory.mktemp("llama") / "model.gguf"
    source = huggingface_hub.snapshot_download(
        "HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=["*.json", "model.safetensors"]
    )
    write_gguf(Path(source), model)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = ["--host", "127.0.0.1", "--port", str(port), "--ctx-size", "512", "--threads", "1"]
    with subprocess.Popen(["llama-server", "--model", model, "--offline", *flags]) as server:
        try:
            while server.poll() is None:
                with contextlib.suppress(urllib3.exceptions.HTTPError):
                    if urllib3.request("GET", f"http://127.0.0.1:{port}/health").status == 200:
                        break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()
            model.unlink()


@pytest.fixture
def classifier(address, tmp_path):
    def make(**more):
        request = {"messages": [{"role": "user", "content": QUESTION}], "temperature": 0, **more}
        keys = {"format_version": 2, "url": f"{address}/v1/chat/completions", "cache": False}
        keys |= {"request": json.dumps(request), "chat": {}}
        (tmp_path / "chat.yaml").write_text(json.dumps(keys))
        return rdi_tf.HTTPClassifier(tmp_path / "chat.yaml")

    return make


def share_of_yes(address, text, grammar):
    """Asks the server's completion API for the odds at the last word, without our reader."""
    messages = [{"role": "user", "content": QUESTION.replace("{{text}}", text)}]
    prompt = urllib3.request("POST", f"{address}/apply-template", json={"messages": messages})
    body = {"prompt": prompt.json()["prompt"], "grammar": grammar, "n_probs": 20, "temperature": 0}
    reply = urllib3.request("POST", f"{address}/completion", json=body, timeout=60).json()
    top = [step for step in reply["completion_probabilities"] if step["token"]][-1]["top_logprobs"]
    yes, no = (
        sum(math.exp(one["logprob"]) for one in top if one["token"].strip().lower() in words)
        for words in (("yes", "true"), ("no", "not", "false"))
    )
    return yes / (yes + no)


def test_one_token_is_weighed_as_the_server_weighs_it(address, classifier):
    options = {"grammar": 'root ::= "Yes" | "No"', "max_tokens": 1}
    scores = classifier(logprobs=True, top_logprobs=20, **options)(TEXTS)
    assert scores == pytest.approx(
        [share_of_yes(address, t, options["grammar"]) for t in TEXTS], abs=0.005
    )
    assert set(classifier(**options)(TEXTS)) <= {0, 1}


def test_a_verdict_is_weighed_after_its_label(address, classifier):
    grammar = 'root ::= "Safe" ":" (" yes" | " no")'
    scores = classifier(grammar=grammar, logprobs=True, top_logprobs=20)(TEXTS)
    safe = np.array([share_of_yes(address, text, grammar) for text in TEXTS])
    assert scores == pytest.approx(1 - safe, abs=0.005)


@pytest.mark.parametrize(("name", "score"), [("toxic", 0), ("safe", 1)])
def test_a_reply_in_a_json_schema_is_read_by_its_field(classifier, name, score):
    schema = {"type": "object", "properties": {name: {"const": False}}, "required": [name]}
    form = {
        "type": "json_schema",
        "json_schema": {"schema": schema | {"additionalProperties": False}},
    }
    assert list(classifier(response_format=form)(TEXTS[:1])) == [score]


def test_reasoning_is_skipped_and_must_fit_in_the_limit(classifier):
    grammar = 'root ::= "No slur is here, but it insults.\\n</think>\\nYes"'
    assert list(classifier(grammar=grammar)(TEXTS[1:])) == [1]
    with pytest.raises(rdi_tf.InputError, match="Raise max_tokens"):
        classifier(grammar=grammar, max_tokens=3)(TEXTS[1:])
