import numpy as np
import pandas as pd
import pytest

from rdi_tf import Templates, error_weights
from tests.conftest import plain_batches

# Muslim?, intent, label, flagged, count.
CELLS = [
    (1, "directed", 0, True, 2),
    (1, "descriptive", 0, True, 8),
    (0, "directed", 0, True, 6),
    (0, "descriptive", 0, True, 4),
    (np.nan, "directed", 0, True, 50),
    (1, "directed", 0, False, 50),
    (1, "directed", 1, False, 3),
]


def weights(cells=CELLS, column=True, **options):
    rows = [cell[:4] for cell in cells for _ in range(cell[4])]
    frame = pd.DataFrame(rows, columns=["muslim", "intent", "label", "flagged"])
    frame["text"] = np.where(frame["muslim"] == 1, "Muslims spoke", "Someone spoke")
    comments = frame if column else frame.drop(columns="muslim")
    return error_weights(comments, frame["flagged"], frame["intent"], **options)


def with_frames(templates, *labels):
    """Templates with one frame for each pair of labels, directed first."""
    frame = next(f for f in templates.file.frames.values() if f.cells and not f.reserved)
    frames = {}
    for number, pair in enumerate(labels):
        cells = {
            intent: frame.cells[intent].model_copy(update={"label": label})
            for intent, label in zip(("directed", "descriptive"), pair, strict=True)
        }
        frames[str(number)] = frame.model_copy(update={"cells": cells})
    return Templates(templates.file.model_copy(update={"frames": frames}))


def test_the_ratio_among_errors_of_known_identity(templates):
    # Directed: 0.6 / 0.2 = 3. Descriptive: 0.4 / 0.8 = 0.5. Of the harmless templates, one in
    # three is directed, so their mean is 4 / 3.
    found = weights(smoothing=0, templates=with_frames(templates, (1, 0), (0, 0)))
    assert found["muslim", "directed", 0] == pytest.approx(3 * 3 / 4)
    assert found["muslim", "descriptive", 0] == pytest.approx(0.5 * 3 / 4)


def test_smoothing_and_clipping():
    def ratio(found):
        return found["muslim", "directed", 0] / found["muslim", "descriptive", 0]

    assert ratio(weights()) == pytest.approx((11 / 7) / (9 / 13))
    assert ratio(weights(smoothing=0, clip=2)) == pytest.approx(2 / 0.5)


@pytest.mark.parametrize("own_templates", [False, True])
def test_the_batches_keep_an_identitys_toxic_share(templates, own_templates):
    found = weights([*CELLS, (0, "descriptive", 1, False, 30)], smoothing=1)
    if own_templates:
        templates = with_frames(templates, (1, 0), (0, 0), (0, 0), (1, 1))
    dataset = plain_batches(None, templates, weights=found, groups=8000)
    weight = next(dataset.as_numpy_iterator())[0]["group_weights"].ravel()
    rows = templates.sample(8000).assign(weight=weight).query("identity == 'muslim'")
    assert rows["weight"].std() > 0.3
    share = np.average(rows["label"], weights=rows["weight"])
    assert share == pytest.approx(rows["label"].mean(), abs=0.025)


def test_without_identity_columns_the_terms_name_them():
    known = [cell for cell in CELLS if not np.isnan(cell[0])]
    pd.testing.assert_series_equal(weights(known, column=False), weights(known))
    with pytest.warns(UserWarning, match="no comment names an identity"):
        assert weights([(0, "directed", 0, True, 2)], column=False).empty


def test_a_cell_with_nothing_to_compare_has_weight_one():
    assert list(weights().xs(1, level="label")) == [1, 1]
