"""Our equivalents of the two papers' figures. Each returns None if the study lacks its methods."""

import textwrap
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from rdi_tf.evaluation.results import ALL
from rdi_tf.papers.study.results import Results, cells

_ANY_INTENT, _BY_INTENT = f"intent == {ALL!r}", f"intent != {ALL!r}"
_ABLATIONS = ("rdi-no-pairing", "rdi-no-sensitivity", "rdi-no-weights")
_SECOND_PAPER = ("token-head", "adversarial", "adversarial+ensemble")
_FIGURE_8 = {
    "auc": "AUC",
    "kaggle_score": "Kaggle score",
    "false_negative_rate": "False negative rate",
    "false_positive_rate": "False positive rate",
    "identity_false_negative_rate": "False negative rate, identity named",
    "identity_false_positive_rate": "False positive rate, identity named",
}


def trade_off(results: Results) -> Figure | None:
    """AUC against two kinds of robustness."""
    auc = results.overall("auc")
    panels = {
        "swap_gap": "Identity-swap gap (lower is better)",
        "template_auc": "AUC on unseen template frames (higher is better)",
    }
    measured = {title: rows for m, title in panels.items() if len(rows := results.overall(m))}
    if auc.empty or not measured:
        return None
    figure, axes = _panels(len(measured), 5.2, sharey=True)
    for axis, (title, rows) in zip(axes, measured.items(), strict=True):
        for number, name in enumerate(auc.index):
            x, y = rows.loc[name].fillna(0), auc.loc[name].fillna(0)
            style = {"fmt": "osD^v"[number // 10 % 5], "color": f"C{number % 10}", "label": name}
            axis.errorbar(x["mean"], y["mean"], y["se"], x["se"], linewidth=1, **style)
        axis.set_xlabel(title)
        axis.grid(color="#e5e7eb")
    axes[0].set_ylabel("AUC on real comments")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside right upper", frameon=False)
    return figure


def template_accuracy(results: Results) -> Figure | None:
    """RDI Figure 1."""
    rows = results.of("template_accuracy").query(_BY_INTENT)
    names = _present(results, "vanilla", "ctf+cda", "rdi") or list(results.config.methods)[:3]
    if rows.empty:
        return None
    figure, axes = _panels(len(names), 1.2 + 0.35 * rows["identity"].nunique(), sharey=True)
    for axis, name in zip(axes, names, strict=True):
        means = rows[rows["method"] == name].pivot_table("mean", "identity", "intent", sort=False)
        _grid(axis, means, means.map("{:.2f}".format), name)
    return figure


def auc_by_identity(results: Results) -> Figure | None:
    """RDI Figure 2."""
    baseline = results.baseline("vanilla")
    rows = results.of("auc", baseline).query(_ANY_INTENT)
    return _dots(rows, "identity", "method", "mean", "se", f"AUC; * differs from {baseline}")


def change_by_intent(results: Results) -> Figure | None:
    """RDI Figure 3."""
    rdi, baseline = results.named("rdi"), results.baseline("ctf+cda")
    rows = results.of("auc", baseline).query(_BY_INTENT).dropna(subset="difference")
    title = f"AUC of {rdi} minus {baseline}"
    rows = rows[rows["method"] == rdi]
    return _dots(rows, "intent", "identity", "difference", "se_difference", title)


def ablations(results: Results) -> Figure | None:
    """RDI Figure 4."""
    rdi = results.named("rdi")
    rows = results.of("auc", rdi).query(_ANY_INTENT).dropna(subset="difference")
    rows = rows[rows["method"].isin(_present(results, *_ABLATIONS))]
    return _dots(rows, "identity", "method", "difference", "se_difference", f"AUC minus {rdi}'s")


def loss_and_pooling(results: Results) -> Figure | None:
    """The second paper's Figure 3."""
    auc = results.overall("auc")
    heads = {
        name: (settings.recipe.loss, f"{settings.chosen_head} pooling")
        for name, settings in results.config.methods.items()
        if settings.method == "token-head" and name in auc.index
    }
    if len(set(heads.values())) < 2:
        return None
    rows = auc.loc[list(heads)].set_axis(pd.MultiIndex.from_tuples(list(heads.values())))
    rows = rows[~rows.index.duplicated()]
    figure, (axis,) = _panels(1, 2.2, width=6)
    _grid(axis, rows["mean"].unstack(), cells(rows).unstack(), "AUC", limits=(None, None))
    return figure


def confusion(results: Results) -> Figure | None:
    """The second paper's Figure 7."""
    wrong = [results.overall(f"identity_false_{kind}_rate") for kind in ("positive", "negative")]
    names = _present(results, *_SECOND_PAPER) or _present(results, "vanilla", "adversary")
    if len(names) < 2 or any(rows.empty for rows in wrong):
        return None
    figure, axes = _panels(len(names), 2.6, sharey=True)
    for axis, name in zip(axes, names, strict=True):
        flagged, missed = (float(rows["mean"][name]) for rows in wrong)
        labels = [
            f"{kind} (n = {rows['n'][name]:,})"
            for kind, rows in zip(("non-toxic", "toxic"), wrong, strict=True)
        ]
        shares = [[1 - flagged, flagged], [missed, 1 - missed]]
        table = pd.DataFrame(shares, labels, ["passed", "flagged"])
        _grid(axis, table, table.map("{:.3f}".format), name)
    return figure


def adversarial_metrics(results: Results) -> Figure | None:
    """The second paper's Figure 8."""
    names = _present(results, *_SECOND_PAPER) or _present(results, "vanilla", "adversary")
    if len(names) < 2:
        return None
    rows = {title: results.overall(m, names[0]).reindex(names) for m, title in _FIGURE_8.items()}
    text = pd.DataFrame({title: cells(row.dropna(subset="mean")) for title, row in rows.items()}).T
    figure, (axis,) = _panels(1, 3, width=8)
    means = pd.DataFrame({title: row["mean"] for title, row in rows.items()}).T
    _grid(axis, means, text.reindex(columns=names), f"* differs from {names[0]}")
    return figure


# File name: how to draw it, its heading, and what a study must include for it.
FIGURES: dict[str, tuple[Callable[[Results], Figure | None], str, str]] = {
    "trade-off": (trade_off, "Accuracy against robustness", "counterfactual tests"),
    "rdi-1": (template_accuracy, "RDI Figure 1: accuracy on unseen frames", "test frames"),
    "rdi-2": (auc_by_identity, "RDI Figure 2: AUC by identity", "enough test comments"),
    "rdi-3": (
        change_by_intent,
        "RDI Figure 3: change by identity and intent",
        "rdi and a baseline",
    ),
    "rdi-4": (ablations, "RDI Figure 4: ablations", "rdi as a baseline, and an ablation"),
    "adversarial-3": (
        loss_and_pooling,
        "Adversarial Figure 3: loss and pooling",
        "token-head with more than one loss or head",
    ),
    "adversarial-7": (
        confusion,
        "Adversarial Figure 7: decisions on comments that name an identity",
        "token-head and adversarial",
    ),
    "adversarial-8": (
        adversarial_metrics,
        "Adversarial Figure 8: metrics",
        "token-head and adversarial",
    ),
}


def _present(results: Results, *methods: str) -> list[str]:
    return [name for name in map(results.named, methods) if name]


def _panels(count: int, height: float, width: float = 10, **options: Any) -> tuple[Figure, Any]:
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, figure.subplots(1, count, squeeze=False, **options)[0]


def _short(names: Any) -> list[str]:
    return [textwrap.fill(str(name)[:72], 36) for name in names]


def _grid(
    axis: Any, shades: pd.DataFrame, text: pd.DataFrame, title: str, limits: Any = (0, 1)
) -> None:
    axis.imshow(shades, "Blues", aspect="auto", vmin=limits[0], vmax=limits[1], alpha=0.45)
    for (row, column), cell in np.ndenumerate(text.where(shades.notna(), "").to_numpy()):
        axis.text(column, row, cell, ha="center", va="center")
    axis.set_xticks(range(shades.shape[1]), _short(shades.columns))
    axis.set_yticks(range(len(shades)), _short(shades.index))
    axis.tick_params(length=0)
    axis.spines["bottom"].set_visible(False)
    axis.set_title(title, loc="left", fontsize=10)


def _dots(
    rows: pd.DataFrame, panel: str, line: str, value: str, error: str, title: str
) -> Figure | None:
    """A panel for each `panel`, and in it a dot with its standard error for each `line`."""
    if rows.empty:
        return None
    lines, panels = list(rows[line].unique()), list(rows[panel].unique())
    across = min(len(panels), 6)
    down = -(-len(panels) // across)
    figure = Figure(figsize=(10, 0.4 + down * (0.8 + 0.25 * len(lines))), layout="constrained")
    changes = value == "difference"
    axes = figure.subplots(down, across, sharey=True, sharex=changes, squeeze=False).flatten()
    for axis, name in zip(axes, panels, strict=False):
        shown = rows[rows[panel] == name]
        y = shown[line].map(lines.index)
        axis.errorbar(shown[value], y, xerr=shown[error].fillna(0), fmt="o", color="#0b6bcb", ms=4)
        for x, height in zip(
            shown[value][shown["significant"]], y[shown["significant"]], strict=True
        ):
            axis.annotate("*", (x, height), (3, 0), textcoords="offset points", color="#b42318")
        if changes:
            axis.axvline(0, color="#6b7280", linewidth=0.8)
        axis.set_title(textwrap.fill(str(name)[:44], 22), loc="left", fontsize=10)
        axis.locator_params(axis="x", nbins=3)
        axis.margins(x=0.15)
        axis.grid(color="#e5e7eb")
        axis.tick_params(axis="y", length=0)
    for axis in axes[len(panels) :]:
        axis.set_visible(False)
    axes[0].set_yticks(range(len(lines)), _short(lines))
    axes[0].set_ylim(len(lines) - 0.5, -0.5)
    figure.supxlabel(title, fontsize=9)
    return figure
