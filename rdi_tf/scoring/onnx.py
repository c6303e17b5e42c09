"""Scores text with an ONNX export, through ONNX Runtime. It needs no TensorFlow."""

import importlib.util
import math
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import scipy.special

from rdi_tf.defaults import BATCH_SIZE
from rdi_tf.errors import InputError, check_format_version
from rdi_tf.scoring.scorer import BatchScorer, indexable, score_in_batches
from rdi_tf.storage.documents import read_record

MODEL, FACTS, FORMAT_VERSION = "model.onnx", "rdi_tf.json", 1


def onnx_folder(path: Path) -> Path | None:
    """Returns the ONNX export at `path`, unless that folder also has Transformers' weights."""
    if path.name == MODEL and path.is_file():
        return path.parent
    weights = [*path.glob("*.safetensors"), *path.glob("pytorch_model*.bin")]
    return path if (path / MODEL).is_file() and not weights else None


def export_facts(folder: Path) -> dict[str, Any]:
    """Reads the record of an `onnx` or `huggingface` export. It is empty for other folders."""
    if facts := read_record(folder / FACTS):
        check_format_version(str(folder), facts.get("format_version"), FORMAT_VERSION)
    return facts


def require_onnx(*packages: str) -> None:
    """Says how to install those of `packages` that are absent."""
    if absent := [name for name in packages if importlib.util.find_spec(name) is None]:
        raise InputError(f"ONNX needs {' and '.join(absent)}. Run: pip install 'rdi-tf[onnx]'")


class OnnxScorer(BatchScorer):
    """Reads each text in windows, as the Keras model does, and keeps each label's highest score."""

    def __init__(self, folder: Path, batch_size: int = BATCH_SIZE) -> None:
        if not (facts := export_facts(folder)):
            raise InputError(
                f"{folder}: it has no {FACTS}, so `rdi-tf export` did not write it. Wrap another "
                "ONNX model as FILE.py:FUNCTION."
            )
        require_onnx("onnxruntime", "tokenizers")
        import joblib
        import onnxruntime
        import tokenizers

        # A core to each window is faster than all cores on each op, and leaves no padding.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._threads, self._batch_size = joblib.cpu_count(), batch_size
        try:
            config = read_record(folder / "config.json")
            self.labels = tuple(facts["labels"])
            places = {label: int(place) for place, label in config["id2label"].items()}
            self._columns = [places[label] for label in self.labels or [facts["label"]]]
            self._room, self._truncate = facts["max_length"] - 2, facts["truncate"]
            self._tokenizer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._tokenizer.no_padding()
            self._tokenizer.no_truncation()
            self._start, self._end = self._tokenizer.encode("").ids
            self._session = onnxruntime.InferenceSession(
                folder / MODEL, options, ["CPUExecutionProvider"]
            )
        except Exception as error:  # Neither library's errors have a narrower base.
            cause = " ".join(f"{type(error).__name__}: {error}".split())[:300]
            raise InputError(f"{folder}: cannot be loaded as an ONNX export: {cause}") from error
        self._inputs = [given.name for given in self._session.get_inputs()]
        tokenizing = read_record(folder / "tokenizer_config.json")
        # Whether a typed `[SEP]` is read as text.
        self._tokenizer.encode_special_tokens = bool(tokenizing.get("split_special_tokens"))
        independent = config.get("problem_type") == "multi_label_classification"
        self._softmax = len(places) > 1 and not independent

    def label_scores(
        self, texts: Iterable[str], batch_size: int = BATCH_SIZE, progress: str | None = None
    ) -> np.ndarray:
        """Returns the `[n, labels]` probabilities."""
        size = max(self._batch_size, 4 * self._threads)
        with ThreadPoolExecutor(self._threads) as pool:

            def score(batch: list[str]) -> np.ndarray:
                cut = [self._windows(text) for text in batch]
                found = list(pool.map(self._score_window, (w for parts in cut for w in parts)))
                return np.maximum.reduceat(found, np.cumsum([0, *map(len, cut[:-1])]))

            scores = score_in_batches(score, indexable(texts), size, progress)
        return scores.reshape(-1, len(self._columns))

    def _windows(self, text: str) -> list[list[int]]:
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        if self._truncate or len(ids) <= self._room:
            return [ids[: self._room]]
        stride = math.ceil(len(ids) / math.ceil(len(ids) / self._room))
        return [ids[start : start + stride] for start in range(0, len(ids), stride)]

    def _score_window(self, window: Sequence[int]) -> np.ndarray:
        ids = np.array([[self._start, *window, self._end]], np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        (logits,) = self._session.run(None, {name: known[name] for name in self._inputs})
        squash = scipy.special.softmax if self._softmax else scipy.special.expit
        return np.asarray(squash(logits[0].astype(np.float64))[self._columns])
