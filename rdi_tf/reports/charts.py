"""Draws metrics by slice, with their intervals."""

import base64
import io
import textwrap
from collections.abc import Mapping

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from rdi_tf.metrics.choice import Choice
from rdi_tf.metrics.results import ONE_CLASS
from rdi_tf.metrics.slices import ALL

_COLOURS = ("#6b7280", "#0b6bcb", "#d97706", "#059669", "#9333ea")
_MARKERS = "osD^v"
STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "rdi_tf",
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
}


def slice_chart(metrics: pd.DataFrame, panels: Mapping[str, tuple[str, str]]) -> str:
    """Returns an SVG data URL: a panel for each title's `(metric, intent)`, a row an identity."""
    shown = metrics[metrics["metric"].isin([metric for metric, _ in panels.values()])]
    identities = sorted(shown["identity"].unique(), key=lambda name: name != ALL)
    models = list(metrics["model"].unique())
    alone = metrics[metrics["metric"] == ONE_CLASS]
    one_class = set(zip(alone["identity"], alone["intent"], strict=True))
    same_scale = len({metric for metric, _ in panels.values()}) == 1
    with matplotlib.rc_context(STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(10, 1 + 0.36 * len(identities)), layout="constrained")
        axes = figure.subplots(1, len(panels), sharey=True, sharex=same_scale, squeeze=False)[0]
        for axis, (title, (metric, intent)) in zip(axes, panels.items(), strict=True):
            panel = shown[(shown["metric"] == metric) & (shown["intent"] == intent)]
            for number, model in enumerate(models):
                rows = panel[panel["model"] == model].set_index("identity").reindex(identities)
                y = np.arange(len(identities)) + (number - (len(models) - 1) / 2) * 0.5 / len(
                    models
                )
                colour, marker = _COLOURS[number % 5], _MARKERS[number % 5]
                axis.hlines(y, rows["low"], rows["high"], color=colour, linewidth=1.4)
                axis.plot(rows["value"], y, marker, color=colour, markersize=4.5, label=model)
            for name in panel.loc[panel["value"].isna(), "identity"].unique():
                axis.text(
                    0.02,
                    identities.index(name),
                    "one class only" if (name, intent) in one_class else "too few rows",
                    transform=axis.get_yaxis_transform(),
                    va="center",
                    color=_COLOURS[0],
                    style="italic",
                )
            axis.set_title(title, loc="left", fontsize=10)
            axis.grid(axis="x", color="#e5e7eb")
            axis.tick_params(axis="y", length=0)
        labels = [textwrap.fill(name[:72], 36) for name in identities]
        axes[0].set_yticks(range(len(identities)), labels)
        axes[0].set_ylim(len(identities) - 0.5, -0.5)
        handles = axes[0].get_lines()[: len(models)]
        figure.legend(handles, models, loc="outside lower center", ncols=len(models), frameon=False)
        return data_url(figure)


def trade_off_chart(choice: Choice) -> str:
    """Returns an SVG data URL of a guard's curve: AUC against each kind of robustness."""
    panels = {
        "swap_gap": "Swap gap: lower is better",
        "template_auc": f"AUC on {choice.frames} frames",
    }
    curve = choice.curve
    base, chosen = curve[curve["strength"] == 0], curve[curve["chosen"]]
    with matplotlib.rc_context(STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(10, 3.2), layout="constrained")
        for axis, (metric, title) in zip(
            figure.subplots(1, 2, sharey=True), panels.items(), strict=True
        ):
            for number, (step, rows) in enumerate(curve[curve["strength"] > 0].groupby("step")):
                path = (
                    pd.concat([base, rows.sort_values(["tying", "strength"])])
                    if len(rows) > 1
                    else rows
                )
                colour = _COLOURS[(number + 1) % 5]
                axis.plot(path[metric], path["auc"], "o-", color=colour, label=f"Step {step}")
            for place, row in enumerate(curve.dropna(subset=metric).to_dict("records")):
                name = f"{row['strength']:.0%}" if row["strength"] else "base"
                if 0 < row["tying"] < 1:
                    name += f", tied {row['tying']:.0%}"
                offset = (7, 5 if place % 2 else -11)  # Neighbours' names would overlap.
                axis.annotate(name, (row[metric], row["auc"]), offset, textcoords="offset points")
            axis.plot(chosen[metric], chosen["auc"], "ko", ms=13, mfc="none", label="Chosen")
            floor = base["auc"].iloc[0] - choice.budget
            axis.axhline(floor, color="#b42318", linestyle="--", linewidth=1, label="Budget")
            axis.set_xlabel(title)
            axis.margins(0.15)
        figure.axes[0].set_ylabel("Validation AUC")
        handles, labels = axis.get_legend_handles_labels()
        figure.legend(handles, labels, loc="outside right upper", frameon=False)
        return data_url(figure)


def data_url(figure: Figure) -> str:
    """`figure` as an image for a page. Call it under `STYLE`."""
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
