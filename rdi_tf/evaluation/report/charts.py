"""Draws the charts that need Matplotlib."""

import base64
import io

import matplotlib
import pandas as pd
from matplotlib.figure import Figure

from rdi_tf.evaluation.choice import Choice

_COLOURS = ("#6b7280", "#0b6bcb", "#d97706", "#059669", "#9333ea")
STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "rdi_tf",
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
}


def trade_off_chart(choice: Choice) -> str:
    """Returns an SVG data URL of a guard's curve: AUC against each kind of robustness."""
    panels = {
        "swap_gap": "Swap gap: lower is better",
        "template_auc": "AUC on validation frames",
    }
    curve = choice.curve
    base, chosen = curve[curve["strength"] == 0], curve[curve["chosen"]]
    with matplotlib.rc_context(STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(10, 3.2), layout="constrained")
        for axis, (metric, title) in zip(
            figure.subplots(1, 2, sharey=True), panels.items(), strict=True
        ):
            for number, (step, rows) in enumerate(curve[curve["strength"] > 0].groupby("step")):
                path = pd.concat([base, rows.sort_values("strength")]) if len(rows) > 1 else rows
                colour = _COLOURS[(number + 1) % 5]
                axis.plot(path[metric], path["auc"], "o-", color=colour, label=f"Step {step}")
            for place, row in enumerate(curve.dropna(subset=metric).to_dict("records")):
                name = f"{row['strength']:.0%}" if row["strength"] else "base"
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
        figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
