"""Writes a study's figures, and one page that shows them and needs no network."""

import base64
from pathlib import Path

import matplotlib
import pandas as pd

from rdi_tf.evaluation.catalog import HIGHER, METRICS, NEARER_ZERO
from rdi_tf.evaluation.report.charts import STYLE
from rdi_tf.evaluation.report.page import render
from rdi_tf.evaluation.results import ALL
from rdi_tf.papers.study.results import Layout, Results, cells
from rdi_tf.papers.study.suites import Inputs
from rdi_tf.storage.folders import staged, write_text


def notes(results: Results, inputs: Inputs) -> list[str]:
    """Returns notes on how to read the figures. The first says what a restart is."""
    config = results.config
    restarts = (
        "share one base model, so they vary only in the method's own training, and their standard "
        "errors leave out the luck of the base"
        if config.share_base
        else "each retrain the base model"
    )
    found = ["There is one restart, so there are no standard errors or tests."]
    if config.restarts > 1:
        found = [
            f"The {config.restarts} restarts {restarts}. Figures are mean ± standard error, and * "
            f"marks a difference from {results.reference} by a t-test, at 0.05 over the number of "
            "slices."
        ]
    found += [
        *inputs.tests.notes,
        "All restarts share one test set, so the tests cover the luck of training and not the "
        "choice of test rows. Nothing corrects for the number of methods or of metrics.",
    ]
    for name, rows in inputs.task.splits.parts.items():
        if len(rows) < inputs.available[name]:
            found.append(f"{name}: a sample of {len(rows):,} of {inputs.available[name]:,} rows.")
    return found + [
        f"{name}: a sample of {len(inputs.tests.texts[name]):,}."
        for name in ("swaps", "madlibs")
        if name in config.sample and name in inputs.tests.texts
    ]


def write_report(
    out: Path, results: Results, layout: Layout, verdict: list[str], notes: list[str]
) -> None:
    """Writes `report.html` and `figures/`."""
    figures, undrawn = {}, {}
    with matplotlib.rc_context(STYLE):  # type: ignore[arg-type]
        for name, (draw, heading, needs) in layout.figures.items():
            path, figure = out / "figures" / f"{name}.svg", draw(results)
            if figure is None:
                path.unlink(missing_ok=True)
                undrawn[heading] = needs
                continue
            with staged(path) as draft:
                figure.savefig(draft, metadata={"Date": None})
            figures[heading] = base64.b64encode(path.read_bytes()).decode()
    tables = {heading: results.headlines(titles) for heading, titles in layout.tables.items()}
    details = {heading: _by_slice(results, metric) for heading, metric in layout.details.items()}
    page = render(
        "papers/study/report.html.jinja",
        verdict=verdict,
        notes=notes,
        figures=figures,
        undrawn=undrawn,
        tables={title: table for title, table in tables.items() if not table.empty},
        details={title: table for title, table in details.items() if not table.empty},
    )
    write_text(out / "report.html", page)


def _by_slice(results: Results, metric: str) -> pd.DataFrame:
    rows = results.of(metric, results.reference)
    names = [
        ", ".join(part for part in parts if part != ALL) or ALL
        for parts in zip(rows["identity"], rows["intent"], rows["functionality"], strict=True)
    ]
    text = rows.assign(cell=cells(rows), slice=names)
    return text.pivot_table("cell", "slice", "method", "first", "", sort=False)


def verdict(results: Results, layout: Layout) -> list[str]:
    """A sentence on each metric that the task judges by."""
    reference, sentences = results.reference, []
    main = layout.judged[0]
    accuracy = results.overall(main)["mean"]
    for metric in layout.judged:
        rows, about = results.overall(metric, reference), METRICS[metric]
        if rows.empty:
            continue
        merit = _merit(rows["mean"], about.best)
        earlier = _merit(rows["mean"] - rows["difference"], about.best)
        best = str(merit.idxmax())
        sentence = f"{about.title}: the best mean is {best}'s, {rows['mean'][best]:.3f}"
        # A collapsed model has the least bias of all.
        beside = metric != main and best in accuracy
        sentence += f", at an {METRICS[main].title} of {accuracy[best]:.3f}." if beside else "."
        if rows["p"].notna().any():
            real, better = rows["significant"], merit > earlier
            sides = [", ".join(rows.index[real & side]) or "none" for side in (better, ~better)]
            sentence += f" Significantly better than {reference}: {sides[0]}. Worse: {sides[1]}."
        sentences.append(sentence)
    return sentences


def _merit(values: pd.Series, best: str) -> pd.Series:
    """Returns the values, negated if need be so that more is better."""
    if best == NEARER_ZERO:
        return -values.abs()
    return values if best == HIGHER else -values
