"""A client for the predict method of TF Serving's REST API."""

import json
import re
from typing import Any

from rdi_tf.errors import InputError
from rdi_tf.scoring.http.client import Client

_ADDRESS = re.compile(
    r"(?P<model>https?://[^/@\s]+(/[^?#\s]*)?/v1/models/(?P<name>[^/:?#\s]+"
    r"(/versions/\d+|/labels/[^/:?#\s]+)?))(:predict)?/?"
)


class ServedModel:
    """Sends texts as `instances` to the default signature, and returns its `predictions`.

    Args:
        address: `http://HOST:PORT/v1/models/NAME`, then optionally `/versions/N` or `/labels/L`.
        timeout: Seconds to wait for the server on each try.
    """

    def __init__(self, address: str, timeout: float) -> None:
        parts = _ADDRESS.fullmatch(address)
        if parts is None:
            raise InputError(
                "a TF Serving address is http://HOST:PORT/v1/models/NAME, then optionally "
                "/versions/N or /labels/L, with no user name or query. For any other server, give "
                "a YAML file that describes it: see docs/http.md."
            )
        self.name, self._url = parts["name"], f"{parts['model']}:predict"
        self._client = Client(self._url, timeout)

    def __call__(self, texts: list[str]) -> Any:
        """One request. A refusal is an `InputError`, and a failure a `ConnectionError`."""
        body = self._client.request("POST", self._url, json={"instances": texts})
        try:
            return json.loads(body)["predictions"]
        except (TypeError, KeyError, ValueError):
            raise InputError(f"{self._url}: no predictions in {self._client.quote(body)}") from None
