import hashlib
import http.server
import threading
from pathlib import Path

import huggingface_hub.constants
import pytest
import tensorflow as tf

import rdi_tf
from rdi_tf.models.checkpoints import is_at_hand, transformers_file
from rdi_tf.models.encoders.presets import checkpoint_tokenizer
from tests.models.checkpoints import ROWS, checkpoint

NAME, COMMIT = "hf://owner/name@v1", "a" * 40


class Mirror(http.server.BaseHTTPRequestHandler):
    """Has one revision of one model. As mirrors do, it gives a bare 404 for any other file."""

    def do_GET(self):
        path = self.server.folder / Path(self.path).name
        found = self.path.startswith("/owner/name/resolve/v1/") and path.is_file()
        content = path.read_bytes() if found else b""
        self.send_response(self.server.broken.get(path.name, 200 if found else 404))
        if found:
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content if self.command == "GET" else b"")

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    cased = {"tokenizer_config.json": {"do_lower_case": False}}
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.folder, server.broken = Path(checkpoint(tmp_path / "hub", "bert", files=cased)), {}
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", address)
        monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(huggingface_hub.constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr("time.sleep", lambda seconds: None)  # Between the client's retries.
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


def is_cased(tokenizer):
    upper, lower = tokenizer.tokenize(tf.constant(["You", "you"])).to_list()
    return upper != lower


def test_a_pinned_revision_loads_and_then_loads_offline(hub, monkeypatch):
    assert is_cased(rdi_tf.load_model(f"{NAME}#toxic").tokenizer)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    assert is_cased(checkpoint_tokenizer(NAME, "BertTokenizer", ROWS))


def test_an_outage_is_not_taken_for_an_absent_file(hub):
    hub.broken["tokenizer_config.json"] = 503
    with pytest.raises(rdi_tf.InputError, match=r"tokenizer_config\.json .* Hub answered 503"):
        rdi_tf.TextClassifier.from_preset(NAME)


def test_one_request_tells_whether_a_checkpoint_can_be_had(hub, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: pytest.fail("it retried"))
    assert is_at_hand(NAME)
    hub.broken["config.json"] = 503
    assert not is_at_hand(NAME)
    hub.broken.clear()
    transformers_file(NAME, "config.json")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    assert is_at_hand(NAME)
    assert not is_at_hand("hf://owner/other")
