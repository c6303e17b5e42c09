"""ONNX Runtime on PyTorch's conversion of a Hugging Face classifier."""

import functools
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import onnx
import onnxruntime
import tokenizers
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model

from benchmarks.serving import Score, Serving, in_batches, served
from benchmarks.workload import BATCH_SIZE, Work

_LONGEST = 512


class Session:
    """Runs an ONNX classifier from raw text, on all cores or `threads`, and gives one output."""

    def __init__(self, model: Path, column: int = 0, threads: int | None = None) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or joblib.cpu_count()
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._names, self._column = [given.name for given in self._session.get_inputs()], column
        self._tokenizer = tokenizers.Tokenizer.from_file(str(model.with_name("tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_LONGEST)

    def __call__(self, texts: list[str], size: int = BATCH_SIZE) -> np.ndarray:
        """Returns the logits of `texts`, from batches of like length."""
        return in_batches(self._run, [self._tokenizer.encode(text).ids for text in texts], size)

    def apart(self, texts: list[str]) -> np.ndarray:
        """Gives each core one text at a time."""
        with ThreadPoolExecutor(joblib.cpu_count()) as pool:
            return np.concatenate(list(pool.map(lambda text: self([text]), texts)))

    def _run(self, rows: list[list[int]]) -> Any:
        ids, mask = np.zeros((2, len(rows), len(rows[-1])), np.int64)
        for place, own in enumerate(rows):
            ids[place, : len(own)], mask[place, : len(own)] = own, 1
        known = {"input_ids": ids, "attention_mask": mask}
        return self._session.run(None, {n: known[n] for n in self._names})[0][:, self._column]


def _converted(load: Serving) -> tuple[dict[str, Path], int]:
    """Returns the peer's graph, as converted and as optimised, and its main output."""
    import torch

    from benchmarks.torch_peer import classifier

    # The optimiser fuses attention only where it is written out.
    model, tokenizer, column = classifier(load.peer, attn_implementation="eager")
    plain, fused = load.folder / "plain.onnx", load.folder / "optimised.onnx"
    if not fused.exists():
        tokenizer.save_pretrained(load.folder)
        names = ["input_ids", "attention_mask"]
        given = tokenizer(["A comment.", "A longer comment."], padding=True, return_tensors="pt")
        torch.onnx.export(
            model,
            tuple(given[name] for name in names),
            plain,
            input_names=names,
            dynamic_axes={name: {0: "rows", 1: "tokens"} for name in names},
            dynamo=False,
        )
        shape = model.config.num_attention_heads, model.config.hidden_size
        optimize_model(str(plain), "bert", *shape, opt_level=0).save_model_to_file(str(fused))
    return {"plain": plain, "optimised": fused}, column


def float32(load: Serving) -> Work:
    """One comment at a time."""
    graphs, column = _converted(load)
    return served(load, one={name: Session(path, column) for name, path in graphs.items()})


def int8(load: Serving) -> Work:
    """After its own dynamic quantisation: one comment at a time, and batches in several ways."""
    (graphs, column), one, batch = _converted(load), dict[str, Score](), dict[str, Score]()
    for name, path in graphs.items():
        small = path.with_suffix(".int8.onnx")
        quantize_dynamic(path, small, extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT})
        one[name] = session = Session(small, column)
        batch[f"{name}, 8 a batch"] = functools.partial(session, size=8)
        batch[f"{name}, a text a core"] = Session(small, column, threads=1).apart
    return served(load, one=one, batch=batch)
