"""What a finished evaluation shows on the terminal."""

from typing import TYPE_CHECKING

import pandas as pd

from rdi_tf.metrics.slices import ALL
from rdi_tf.reports.outcomes import outcome_table
from rdi_tf.reports.verdict import Wording, findings, main_label, verdict

if TYPE_CHECKING:
    from rdi_tf.workflows.gate import Decision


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


def decision(made: "Decision") -> str:
    """PASS or FAIL, then a line for each threshold that was broken or skipped."""
    word = "FAIL" if made.failures else "PASS"
    new, old = (
        f"{n} (threshold {made.thresholds[n]:.3g})" for n in (made.candidate, made.baseline)
    )
    lines = [f"{word}: {new} against {old}, on {made.slices} slices."]
    lines += [f"  {failure.where}: {failure.cause}" for failure in made.failures]
    if any(failure.skippable for failure in made.failures):
        lines.append("To list slices that are too small without failing, pass --skip-small.")
    if made.skipped:
        lines += ["Not checked:", *(f"  {gap.where}: {gap.cause}" for gap in made.skipped)]
    return "\n".join(lines)
