import pytest


@pytest.fixture(autouse=True)
def no_backing_off(monkeypatch):
    monkeypatch.setattr("rdi_tf.scoring.http.client._FIRST_WAIT", 0)


@pytest.fixture(autouse=True)
def own_folder_and_cache(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RDI_TF_CACHE", str(tmp_path / "cache"))
