import json
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def answers():
    """What Transformers says of the checkpoints in cases.py."""
    return json.loads(Path(__file__).with_name("transformers_answers.json").read_text())
