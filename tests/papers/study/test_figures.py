import pandas as pd

from rdi_tf.jobs.run_settings import Settings
from rdi_tf.papers.study import figures
from rdi_tf.papers.study.config import read_config
from rdi_tf.papers.study.report import verdict
from rdi_tf.papers.study.results import Results, compare, summarise
from rdi_tf.papers.study.suites import ToxicityStudy

CONFIG = """
format_version: 1
settings: {train: study.yaml}
methods:
  - token-head
  - adversarial
  - {name: first, method: token-head, head: first, loss: cross-entropy}
"""
METRICS = ("auc", "identity_false_positive_rate", "identity_false_negative_rate", "swap_gap")
MEANS = {
    "token-head": (0.9, 0.3, 0.1, 0.2),
    "adversarial": (0.6, 0.2, 0.4, 0.1),
    "first": (0.8, 0.3, 0.1, 0.2),
}


def results(folder):
    (folder / "study.yaml").write_text(CONFIG)
    rows = [
        {"method": method, "metric": metric, "value": mean + noise, "n": 40}
        for method, means in MEANS.items()
        for metric, mean in zip(METRICS, means, strict=True)
        for noise in (-0.002, 0.002)
    ]
    summary = summarise(
        pd.DataFrame(rows).assign(identity="all", intent="all", functionality="all")
    )
    config = read_config(folder / "study.yaml", {"toxicity": Settings})
    return Results(config, summary, compare(summary, config.baselines))


def cells(axis):
    sides = (axis.figure.axes[0].yaxis, axis.xaxis)
    rows, columns = ([label.get_text() for label in side.get_ticklabels()] for side in sides)
    placed = ((*text.get_position(), text.get_text()) for text in axis.texts)
    return {(rows[y], columns[x]): text for x, y, text in placed if text}


def test_the_second_papers_figures_put_each_number_in_its_cell(tmp_path):
    found = results(tmp_path)
    assert cells(figures.loss_and_pooling(found).axes[0]) == {
        ("mse", "max pooling"): "0.900 ± 0.002",
        ("cross-entropy", "first pooling"): "0.800 ± 0.002",
    }
    confusion = cells(figures.confusion(found).axes[1])
    assert confusion["non-toxic (n = 40)", "flagged"] == "0.200"
    assert confusion["toxic (n = 40)", "passed"] == "0.400"
    table = cells(figures.adversarial_metrics(found).axes[0])
    assert table["False negative rate, identity named", "adversarial"] == "0.400 ± 0.002*"


def test_the_verdict_gives_the_price_of_the_best_swap_gap(tmp_path):
    accuracy, robustness = verdict(results(tmp_path), ToxicityStudy.layout)
    assert accuracy.endswith("better than token-head: none. Worse: adversarial, first.")
    assert "adversarial's, 0.100, at an AUC of 0.600" in robustness
    assert robustness.endswith("better than token-head: adversarial. Worse: none.")
