"""ONNX Runtime on a general converter's model of the same encoder. It has no head to compute."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import huggingface_hub
import numpy as np
import onnx
import onnxruntime
import tokenizers
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model

from benchmarks.workload import BATCH_SIZE, CONVERTED, MAX_LENGTH, Work, Workload, latencies, timed


def contender(load: Workload, model: Path, tokenizer_file: Path, batches: bool) -> Work:
    """Times any ONNX model in a default session: from raw text, alone and in sorted `batches`."""
    session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
    tokenizer = tokenizers.Tokenizer.from_file(str(tokenizer_file))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_LENGTH)
    names = [given.name for given in session.get_inputs()]

    def encode(text: str) -> list[int]:
        return tokenizer.encode(text).ids

    def run(rows: list[list[int]]) -> Any:
        ids = np.zeros((len(rows), len(rows[-1])), np.int64)
        for row, own in zip(ids, rows, strict=True):
            row[: len(own)] = own
        mask, types = (ids > 0).astype(np.int64), np.zeros_like(ids)
        known = {"input_ids": ids, "attention_mask": mask, "token_type_ids": types}
        return session.run(None, {name: known[name] for name in names})

    def in_batches() -> None:
        rows = sorted(map(encode, load.text), key=len)
        for start in range(0, len(rows), BATCH_SIZE):
            run(rows[start : start + BATCH_SIZE])

    def work() -> dict[str, float]:
        alone = latencies(lambda text: run([encode(text)]), load.text)
        return alone | timed("batch", in_batches) if batches else alone

    return work


def _peer(*, optimised: bool, int8: bool) -> Callable[[Workload], Work]:
    def prepare(load: Workload) -> Work:
        model, tokenizer = (
            Path(huggingface_hub.hf_hub_download(CONVERTED[load.encoder], name))
            for name in ("onnx/model.onnx", "tokenizer.json")
        )
        with tempfile.TemporaryDirectory() as folder:
            if optimised:
                fused = optimize_model(str(model), "bert", opt_level=0)
                fused.save_model_to_file(str(model := Path(folder, "fused.onnx")))
            if int8:
                options = {"DefaultTensorType": onnx.TensorProto.FLOAT}
                quantize_dynamic(model, model := Path(folder, "int8.onnx"), extra_options=options)
            return contender(load, model, tokenizer, batches=int8)

    return prepare


float32 = _peer(optimised=False, int8=False)
float32_optimised = _peer(optimised=True, int8=False)
int8 = _peer(optimised=False, int8=True)
int8_optimised = _peer(optimised=True, int8=True)
