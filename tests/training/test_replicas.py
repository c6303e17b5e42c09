import json
from pathlib import Path

import pytest


def test_steps_on_two_devices_match_those_on_one(make_classifier, python, tmp_path):
    make_classifier().save(tmp_path / "m.keras")
    done = python(Path(__file__).with_name("two_devices.py"), tmp_path / "m.keras")
    for one, two, moved, apart in json.loads(done.stdout).values():
        assert two == pytest.approx(one, rel=1e-3)
        assert apart < 5e-3 * moved
