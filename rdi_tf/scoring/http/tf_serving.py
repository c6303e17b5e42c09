"""A client for the predict method of TF Serving's REST API."""

import functools
import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from rdi_tf.defaults import BATCH_SIZE
from rdi_tf.errors import InputError
from rdi_tf.scoring.http.client import Client
from rdi_tf.scoring.scorer import FunctionScorer, indexable, probabilities, score_in_batches

_ADDRESS = re.compile(
    r"(?P<model>https?://[^/@\s]+(/[^?#\s]*)?/v1/models/(?P<name>[^/:?#\s]+"
    r"(/versions/\d+|/labels/[^/:?#\s]+)?))(:predict)?/?"
)


class ServedModel(FunctionScorer):
    """Sends texts as `instances` to the default signature, and reads its `predictions`.

    Args:
        address: `http://HOST:PORT/v1/models/NAME`, then optionally `/versions/N` or `/labels/L`.
        batch_size: Texts in one request.
        timeout: Seconds to wait for the server on each try.
    """

    def __init__(self, address: str, batch_size: int, timeout: float) -> None:
        super().__init__(self._predict, address, batch_size)
        parts = _ADDRESS.fullmatch(address)
        if parts is None:
            raise InputError(
                "a TF Serving address is http://HOST:PORT/v1/models/NAME, then optionally "
                "/versions/N or /labels/L, with no user name or query. For any other server, give "
                "a YAML file that describes it: see docs/http.md."
            )
        self.model_name, self._url = parts["name"], f"{parts['model']}:predict"
        self._client = Client(self._url, timeout)

    @functools.cached_property
    def labels(self) -> Sequence[str]:  # type: ignore[override]
        """The labels of an export with a `score_LABEL` for each. This makes one request."""
        predictions = self._predict(["A short comment."])
        probabilities(predictions, 1, self._name)
        row = predictions[0] if isinstance(predictions, list) else None
        if not isinstance(row, dict) or "score" not in row:
            return ()
        outputs = sorted(name for name in row if name.startswith("score_"))
        outputs.sort(key=lambda name: row[name] != row["score"])
        if len(outputs) < 2 or row[outputs[0]] != row["score"]:
            return ()
        return tuple(name.removeprefix("score_") for name in outputs)

    def label_scores(
        self, texts: Iterable[str], batch_size: int = BATCH_SIZE, progress: str | None = None
    ) -> np.ndarray:
        """Returns `[n, labels]` probabilities, in requests of the size that it was made with."""
        if not self.labels:
            return super().label_scores(texts, batch_size, progress)
        outputs = ["score", *(f"score_{label}" for label in self.labels[1:])]

        def score(batch: list[str]) -> np.ndarray:
            rows = self._predict(batch)
            columns = ([row.get(output) for row in rows] for output in outputs)
            return np.stack([probabilities(c, len(batch), self._name) for c in columns], axis=1)

        scores = score_in_batches(score, indexable(texts), self._batch_size, progress)
        return scores.reshape(-1, len(outputs))

    def _predict(self, texts: list[str]) -> Any:
        """One request. A refusal is an `InputError`, and a failure a `ConnectionError`."""
        body = self._client.request("POST", self._url, json={"instances": texts})
        try:
            return json.loads(body)["predictions"]
        except (TypeError, KeyError, ValueError):
            raise InputError(f"{self._url}: no predictions in {self._client.quote(body)}") from None
