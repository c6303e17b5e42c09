import itertools

import pandas as pd
import pytest

import rdi_tf
from rdi_tf.counterfactuals.swaps import Swapper, draw_framed
from tests.conftest import plain_batches

ROWS = {
    "Muslims are {bad}": 1,
    "Nice day, Hindus.": 0,
    'He said "no", the fool': 1,
    "fool " * 40: 1,
}


def comments(rows):
    return rdi_tf.read_comments(pd.DataFrame({"text": list(rows), "label": list(rows.values())}))


def test_a_toxic_comment_is_toxic_only_when_endorsed_and_a_harmless_one_never(templates):
    groups = list(itertools.islice(draw_framed(templates, comments(ROWS), 0), 200))
    for group in groups:
        toxic = "Muslims are {bad}" in group.text[0][0]
        assert group.labels == [toxic, 0]
        for own, swapped in zip(*group.text, strict=True):
            assert ("Muslims are {bad}" if toxic else "Nice day, Hindus.") in own
            assert (own == swapped) is toxic
    assert len({group.text[0][1] for group in groups}) > 50


def test_without_a_short_toxic_comment_batches_hold_templates_alone():
    for rows, groups in ((ROWS, 3), ({"Nice day.": 0, "fool " * 40: 1}, 1)):
        x, _, _ = next(iter(plain_batches(comments(rows), groups=1, framed=2)))
        assert x["groups"].shape == (groups, 2, 2)


def test_a_framing_needs_its_comment(root, tmp_path):
    content = (root / "rdi_tf/counterfactuals/toxicity_en.yaml").read_text()
    (tmp_path / "t.yaml").write_text(content.replace("{comment}", "it", 1))
    with pytest.raises(rdi_tf.InputError, match=r"framing 'quoted' needs \{comment\} once"):
        rdi_tf.load_templates(tmp_path / "t.yaml")


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Judge Black ruled.", 0),
        ("Ask Dr. White about it.", 0),
        ("Being Black is hard.", 1),
        ("Rural Black voters agree.", 1),
        ("Why Rural White Towns Vote", 1),
    ],
)
def test_a_surname_is_no_identity(templates, text, named):
    assert len(Swapper(templates.file.primary).mentions(text)) == named
