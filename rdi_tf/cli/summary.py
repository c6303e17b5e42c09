"""What a finished evaluation shows on the terminal."""

import pandas as pd

from rdi_tf.metrics.slices import ALL
from rdi_tf.reports.outcomes import outcome_table
from rdi_tf.reports.verdict import Wording, findings, main_label, verdict


def headlines(metrics: pd.DataFrame, changes: pd.DataFrame, wording: Wording) -> str:
    """A table of the first model and the last, and the verdict. Both are of the main label."""
    metrics, changes = main_label(metrics, changes)
    found = findings(metrics, changes, wording)
    has_labels = wording.accuracy[0] in set(metrics["metric"])
    if not found and not has_labels:
        return ""
    first, last = metrics["model"].iloc[[0, -1]]
    left, right = (max(len(name) + 2, 7) for name in (first, last))
    width = max([32, *(len(f.title) for f in found)])
    lines = [f"\n{'':{width}}{first:>{left}}{last if last != first else '':>{right}}".rstrip()]
    for f in found:
        if f.identity == ALL:
            change = f"{f.after:{right}.3f}  {f.outcome}" if last != first else ""
            lines.append(f"{f.title:{width}}{f.before:{left}.3f}{change}")
    outcomes = outcome_table(metrics)
    if outcomes and any(f.metric.endswith("_hate_caught") for f in found):
        lines.append(outcomes.note)
    return "\n".join([*lines, "", verdict(found, first, last, wording) if has_labels else ""])
