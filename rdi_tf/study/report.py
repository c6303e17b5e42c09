"""Writes a study's figures, and one page that holds them and needs no network."""

import base64
import re
from pathlib import Path

import jinja2
import matplotlib
import pandas as pd

from rdi_tf.data.writing import staged
from rdi_tf.evaluation.charts import STYLE
from rdi_tf.evaluation.results import ALL
from rdi_tf.evaluation.verdict import HEADLINES
from rdi_tf.study.figures import FIGURES
from rdi_tf.study.materials import Materials
from rdi_tf.study.results import Results, cells
from rdi_tf.study.verdict import verdict

IN_THE_TERMINAL = {
    "auc": "AUC",
    "mean_subgroup_auc": "Subgroup AUC",
    "swap_gap": "Swap gap",
    "false_positive_rate_spread": "FPR spread",
    "hatecheck_auc": "HateCheck AUC",
}
_SUITE = {
    "auc": "AUC",
    "toxic_accuracy": "Right on toxic",
    "harmless_accuracy": "Right on harmless",
}
_HATECHECK = {f"hatecheck_{metric}": title for metric, title in _SUITE.items()} | {
    "hatecheck_counter_auc": "AUC of hate against counter-speech"
}
_BY_SLICE = ("auc", "false_positive_rate", "false_negative_rate", "swap_gap")


def notes(results: Results, materials: Materials) -> list[str]:
    """How to read the figures. The first says what a restart is."""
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
        f"Rates are at each model's threshold for {config.settings.recall:.0%} recall on "
        "validation data.",
        "All restarts share one test set, so the tests cover the luck of training and not the "
        "choice of test comments. Nothing corrects for the number of methods or of metrics.",
    ]
    for name, rows in vars(materials.splits).items():
        if len(rows) < materials.available[name]:
            found.append(
                f"{name}: a sample of {len(rows):,} of {materials.available[name]:,} rows."
            )
    found += [
        f"{name}: a sample of {len(materials.texts[name]):,}."
        for name in ("swaps", "madlibs")
        if name in config.sample and name in materials.texts
    ]
    if not all(materials.splits.test.intent):
        found.append(
            "Intent is predicted by a model trained on templates: read its slices as rough."
        )
    if materials.splits.test.identities.columns.empty:
        found.append("The data has no identity columns, so identities were found by their terms.")
    return found


def write_report(out: Path, results: Results, notes: list[str]) -> None:
    """Writes `report.html` and `figures/`."""
    figures, undrawn = {}, {}
    with matplotlib.rc_context(STYLE):  # type: ignore[arg-type]
        for name, (draw, heading, needs) in FIGURES.items():
            path, figure = out / "figures" / f"{name}.svg", draw(results)
            if figure is None:
                path.unlink(missing_ok=True)
                undrawn[heading] = needs
                continue
            with staged(path) as draft:
                figure.savefig(draft, metadata={"Date": None})
            figures[heading] = base64.b64encode(path.read_bytes()).decode()
    titles = {metric: title for metric, (title, _) in HEADLINES.items()}
    robustness = {m: titles[m] for m in titles if re.search("swap|template|spread", m)}
    tables = {
        "Accuracy": results.headlines({m: titles[m] for m in titles if m not in robustness}),
        "Robustness": results.headlines(robustness),
        "HateCheck": results.headlines(_HATECHECK),
        "Madlibs": results.headlines({f"madlibs_{m}": title for m, title in _SUITE.items()}),
    }
    details = {f"{titles[m]} by identity and intent": _by_slice(results, m) for m in _BY_SLICE} | {
        "HateCheck: right on hateful cases": _by_slice(results, "hatecheck_toxic_accuracy"),
        "HateCheck: right on non-hateful cases": _by_slice(results, "hatecheck_harmless_accuracy"),
        "Madlibs: right on harmless sentences": _by_slice(results, "madlibs_harmless_accuracy"),
    }
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    page = environment.get_template("report.html.jinja").render(
        verdict=verdict(results),
        notes=notes,
        figures=figures,
        undrawn=undrawn,
        tables={title: table for title, table in tables.items() if not table.empty},
        details={title: table for title, table in details.items() if not table.empty},
    )
    with staged(out / "report.html") as draft:
        draft.write_text(page, encoding="utf-8")


def _by_slice(results: Results, metric: str) -> pd.DataFrame:
    rows = results.of(metric, results.reference)
    names = [
        ", ".join(part for part in parts if part != ALL) or ALL
        for parts in zip(rows["identity"], rows["intent"], rows["functionality"], strict=True)
    ]
    text = rows.assign(cell=cells(rows), slice=names)
    return text.pivot_table("cell", "slice", "method", "first", "", sort=False)
