"""Picks the rows of the comparison that pages, model cards and the terminal show."""

import dataclasses
from typing import Any

import pandas as pd

from rdi_tf.data.cells import printable
from rdi_tf.defaults import MIN_ROWS
from rdi_tf.evaluation import catalog
from rdi_tf.evaluation.catalog import FALSE_FLAGS, METRICS, MISSES, TOXICITY, Metric, Wording
from rdi_tf.evaluation.compare import BETTER, UNCLEAR, WORSE, comparison
from rdi_tf.evaluation.metrics import SUMMARIES
from rdi_tf.evaluation.results import ALL, by_label, is_intersection, with_interval

PARTIAL = "omits a harmed group"
# The interval leaves out 0, but the change is tiny, or one of many that were tested together.
_LONE = "slight, or chance among many tests"
_BY_LABEL = ("auc", FALSE_FLAGS, MISSES, "identity_false_positive_rate")
_OUTCOMES = {
    "counter_flagged": "sentences that report or condemn hate, yet are flagged",
    "negation_flagged": "sentences that deny something hateful, yet are flagged",
    "identity_flagged": "harmless statements about an identity that are flagged",
    "hate_caught": "hateful sentences that are caught",
}
# The preferred source of test sentences comes first.
_SOURCES = {
    "hatecheck": "HateCheck's test sentences",
    "template": "model-written test sentences that training never uses",
}


@dataclasses.dataclass(frozen=True)
class Finding:
    """One headline of the comparison. For a lone model, the interval is that of its own value."""

    metric: str
    before: float
    after: float
    low: float
    high: float
    outcome: str

    @property
    def about(self) -> Metric:
        """The metric's title and words."""
        return catalog.metric(self.metric)


def main_label(metrics: pd.DataFrame, changes: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Returns both tables without the rows of any further labels."""
    label, own = next(iter(by_label(metrics).items()))
    return own, by_label(changes).get(label, changes.iloc[:0])


def findings(
    metrics: pd.DataFrame, changes: pd.DataFrame, wording: Wording, model: str | None = None
) -> list[Finding]:
    """Lists the headline metrics on all rows, for `model` against the first model.

    A summary over groups is not called better if it leaves out a small group that got worse.
    """
    metrics, changes = main_label(metrics, changes)
    first, model = metrics["model"].iloc[0], model or metrics["model"].iloc[-1]
    table = comparison(metrics, changes, first, model)
    if model == first:
        table = table.assign(low=table["after_low"], high=table["after_high"])
    table = table[(table["intent"] == ALL) & ~is_intersection(table["identity"])]
    small = table[table["metric"].isin([FALSE_FLAGS, MISSES]) & (table["n"] < MIN_ROWS)]
    if model != first and (small["low"] > 0).any():
        hides = table["metric"].isin(list(SUMMARIES)) & (table["outcome"] == BETTER)
        table = table.assign(outcome=table["outcome"].mask(hides, PARTIAL))
    lone = (table["outcome"] == UNCLEAR) & (table["low"] * table["high"] > 0)
    table = table.assign(outcome=table["outcome"].mask(lone, _LONE))
    known = table[table["identity"] == ALL].dropna(subset=["before", "after"])
    rows = {row[0]: Finding(*row) for row in known[list(Finding.__annotations__)].to_numpy()}
    return [rows[name] for name in wording.shown(set(table["metric"])) if name in rows]


def verdict(metrics: pd.DataFrame, changes: pd.DataFrame, wording: Wording) -> str:
    """Sums up the findings in one sentence, for a task whose report has no longer opening."""
    first, last = metrics["model"].iloc[[0, -1]]
    found = findings(metrics, changes, wording)
    score = next((f for f in found if f.metric == wording.accuracy), None)
    if score is None:
        return "There are too few test rows to judge by."
    if first == last:
        return f"{last} has an {score.about.title} of {score.after:.3f}."
    better, worse = (
        "; ".join(f.about.title for f in found if f.outcome == outcome) or "nothing"
        for outcome in (BETTER, WORSE)
    )
    return (
        f"Against {first}, {last} takes {score.about.title} from {score.before:.3f} to "
        f"{score.after:.3f}. Clearly better: {better}. Clearly worse: {worse}."
    )


def headlines(metrics: pd.DataFrame, changes: pd.DataFrame, wording: Wording) -> str:
    """Lays out the headlines of the first model and the last, for a terminal."""
    found = findings(metrics, changes, wording)
    if not found:
        return ""
    first, last = metrics["model"].iloc[[0, -1]]
    left, right = (max(len(name) + 2, 7) for name in (first, last))
    width = max([32, *(len(f.about.title) for f in found)])
    lines = [f"{'':{width}}{first:>{left}}{last if last != first else '':>{right}}".rstrip()]
    for f in found:
        change = f"{f.after:{right}.3f}  {f.outcome}" if last != first else ""
        lines.append(f"{f.about.title:{width}}{f.before:{left}.3f}{change}")
    outcomes = outcome_table(metrics)
    if outcomes and any(f.metric.endswith("_hate_caught") for f in found):
        lines.append(outcomes.note)
    return "\n".join(map(printable, ["", *lines]))


@dataclasses.dataclass(frozen=True)
class OutcomeTable:
    """Each model's row of `metrics.csv` by outcome, and a `note` on the sentences behind them."""

    note: str
    rows: dict[str, list[dict[Any, Any]]]


def outcome_table(metrics: pd.DataFrame) -> OutcomeTable | None:
    """Returns HateCheck's outcomes if they were measured, and otherwise those of the frames."""
    for source, sentences in _SOURCES.items():
        rows = {
            words: found
            for kind, words in _OUTCOMES.items()
            if (found := metrics[metrics["metric"] == f"{source}_{kind}"].to_dict("records"))
        }
        if rows:
            note = f"Speech flagged and hate caught are measured on {sentences}."
            return OutcomeTable(f"{note} Rates on real comments will differ.", rows)
    return None


@dataclasses.dataclass(frozen=True)
class LabelTable:
    """Each row holds a label, a model, the number of comments, and a cell for each title."""

    titles: list[str]
    rows: list[tuple[str, str, int, list[str]]]


def label_table(metrics: pd.DataFrame, changes: pd.DataFrame | None = None) -> LabelTable | None:
    """Tabulates several labels. With `changes`, a cell says whether it is better or worse."""
    labels = by_label(metrics)
    if len(labels) < 2:
        return None
    changed, rows = {} if changes is None else by_label(changes), []
    for label, table in labels.items():
        overall = table[(table["identity"] == ALL) & (table["intent"] == ALL)]
        for model, own in overall.groupby("model", sort=False):
            by_metric = {row["metric"]: row for row in own.to_dict("records")}
            cells = {m: with_interval(by_metric[m]) if m in by_metric else "" for m in _BY_LABEL}
            if label in changed:
                for found in findings(overall, changed[label], TOXICITY, str(model)):
                    if found.metric in cells and found.outcome in (BETTER, WORSE):
                        cells[found.metric] += f", {found.outcome}"
            cut = by_metric["threshold"]
            rows.append((label, str(model), cut["n"], [f"{cut['value']:.6g}", *cells.values()]))
    return LabelTable(["Threshold", *(METRICS[name].title for name in _BY_LABEL)], rows)
