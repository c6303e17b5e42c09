import pytest

from rdi_tf.evaluation.catalog import TOXICITY
from rdi_tf.evaluation.report.verdict import Finding, verdict


def finding(metric, before, after, spread=0.01):
    return Finding(
        metric, "all", before, after, after - before - spread, after - before + spread, TOXICITY
    )


@pytest.mark.parametrize(
    ("metric", "after", "outcome"),
    [
        ("auc", 0.6, "better"),
        ("auc", 0.4, "worse"),
        ("auc", 0.505, "no clear change"),
        ("false_positive_rate", 0.6, "worse"),
        ("swap_gap", 0.4, "better"),
    ],
)
def test_an_outcome_needs_direction_and_evidence(metric, after, outcome):
    assert finding(metric, 0.5, after).outcome == outcome


def test_a_change_too_small_to_print_is_not_a_finding():
    assert finding("swap_gap", 0.003, 0.0032, spread=1e-5).outcome == "no clear change"


def test_a_collapsed_model_is_not_called_a_fix():
    said = verdict(
        [finding("auc", 0.9, 0.5), finding("swap_gap", 0.1, 0.0)], "base", "rdi", TOXICITY
    )
    assert "but ranks comments worse (AUC 0.900 to 0.500)" in said
    assert "1 improved and 1 got worse" in said
