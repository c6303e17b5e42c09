import numpy as np
import pandas as pd
import pytest

from rdi_tf import error_weights, read_comments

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


def weights(**options):
    rows = [cell[:4] for cell in CELLS for _ in range(cell[4])]
    frame = pd.DataFrame(rows, columns=["muslim", "intent", "label", "flagged"]).assign(text="")
    return error_weights(read_comments(frame), frame["flagged"], frame["intent"], **options)


def test_the_ratio_among_errors_of_known_identity():
    # Directed: 0.6 / 0.2 = 3. Descriptive: 0.4 / 0.8 = 0.5. Their mean is 1.75.
    found = weights(smoothing=0)
    assert found["muslim", "directed", 0] == pytest.approx(3 / 1.75)
    assert found["muslim", "descriptive", 0] == pytest.approx(0.5 / 1.75)


def test_smoothing_and_clipping():
    ratios = np.array([11 / 7, 9 / 13])
    assert weights()["muslim", "directed", 0] == pytest.approx(ratios[0] / ratios.mean())
    assert weights(smoothing=0, clip=2)["muslim", "directed", 0] == pytest.approx(2 / 1.25)


def test_a_cell_with_nothing_to_compare_has_weight_one():
    assert list(weights().xs(1, level="label")) == [1, 1]
