import types

import pytest
import tensorflow as tf

from rdi_tf.training.devices import Devices, training_devices


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Pretends that TensorFlow finds `usable` GPUs, and that `nvidia-smi` runs `script`."""

    def pretend(usable, script=None):
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
        for function in ("get_visible_devices", "list_physical_devices"):
            monkeypatch.setattr(tf.config, function, lambda _: [object()] * usable)
        details = {"device_name": "NVIDIA L4"}
        monkeypatch.setattr(tf.config.experimental, "get_device_details", lambda _: details)
        if script:
            (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / "nvidia-smi").chmod(0o755)

    return pretend


@pytest.mark.parametrize("script", [None, "echo No devices were found; exit 6"])
def test_a_machine_with_no_gpu_is_not_warned(machine, script):
    machine(0, script)
    assert training_devices() == Devices("CPU")


def test_a_gpu_that_tensorflow_cannot_use_is_named_unless_it_was_hidden(machine, monkeypatch):
    machine(0, "echo Tesla T4")
    found = training_devices()
    assert found.name == "CPU"
    assert "(Tesla T4)" in found.warning
    assert "[cuda]" in found.warning
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert training_devices() == Devices("CPU")


def test_one_gpu_and_several(machine):
    machine(1, "echo NVIDIA L4")
    assert training_devices() == Devices("NVIDIA L4")
    machine(2)
    assert "--strategy mirrored" in training_devices().warning
    mirrored = types.SimpleNamespace(num_replicas_in_sync=2)
    assert training_devices(mirrored) == Devices("2 x NVIDIA L4")
