import os
import shutil
import subprocess
import sys
import zipfile

import pytest

import rdi_tf


def test_every_public_name_loads_and_is_documented(root):
    manual = (root / "docs/api.md").read_text()
    for name in rdi_tf.__all__:
        assert getattr(rdi_tf, name).__doc__
        assert f"`{name}`" in manual


def test_the_wheel_holds_every_file_that_the_package_reads(root, python, tmp_path):
    source = tmp_path / "source"
    ignored = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "runs")
    shutil.copytree(root, source, symlinks=True, ignore=ignored)
    python("-m", "build", "--outdir", tmp_path, source)
    (wheel,) = tmp_path.glob("*.whl")
    shipped = set(zipfile.ZipFile(wheel).namelist())
    needed = {str(p.relative_to(source)) for p in source.glob("rdi_tf/**/*") if p.is_file()}
    configs = {f"rdi_tf/evaluation/configs/{p.name}" for p in source.glob("tfma_configs/*")}
    assert len(configs) == 7
    assert needed | configs <= shipped


@pytest.mark.parametrize(("given", "expected"), [({}, "1"), ({"TF_ENABLE_ONEDNN_OPTS": "0"}, "0")])
def test_onednn_is_on_unless_the_user_says_otherwise(given, expected):
    env = {name: value for name, value in os.environ.items() if "ONEDNN" not in name} | given
    code = "import os, rdi_tf; print(os.environ['TF_ENABLE_ONEDNN_OPTS'])"
    assert (
        subprocess.check_output([sys.executable, "-c", code], env=env, text=True).strip()
        == expected
    )
