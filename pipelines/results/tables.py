"""Writes the tables of README.md and docs/results.md from the summaries beside this file.

python pipelines/results/tables.py [NAME=FOLDER ...]

Each FOLDER, of a run or a study, first replaces the summary NAME. `tables.yaml` has the layouts.
"""

import argparse
import functools
import re
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from rdi_tf.papers.study.results import compare

HERE = Path(__file__).parent
PAGES = (HERE.parents[1] / "README.md", HERE.parents[1] / "docs/results.md")
_TABLES: dict[str, Any] = yaml.safe_load((HERE / "tables.yaml").read_text())
_PLACE = re.compile(r"(<!-- table: (\S+) -->\n).*?(<!-- end -->)", re.S)
_KEY = ["method", "metric", "identity", "intent", "functionality"]


def summary_of(folder: Path) -> pd.DataFrame:
    """A study's `summary.csv`, or a run's figures alike, with the interval of each change."""
    if (folder / "summary.csv").exists():
        return pd.read_csv(folder / "summary.csv")
    names = {"model": "method", "value": "mean"}
    values, changes = (
        pd.read_csv(folder / name).rename(columns=names).assign(functionality="all")
        for name in ("metrics.csv", "changes.csv")
    )
    return values[[*_KEY, "mean", "n"]].merge(changes[[*_KEY, "low", "high"]], how="left")


def store(name: str, folder: Path) -> None:
    """Keeps every slice of the metrics that some table shows."""
    shown = {
        _metric(_entry(figure) | _entry(model, "method"))
        for table in _TABLES.values()
        for model in table["models"].values()
        for figure in table["figures"].values()
    }
    summary = summary_of(folder)
    kept = summary[summary["metric"].isin(shown)]
    kept.to_csv(HERE / f"summaries/{name}.csv", index=False, float_format="%.6g")


def filled(page: str) -> str:
    """`page` with each marked table written afresh."""
    return _PLACE.sub(lambda found: found[1] + _markdown(_TABLES[found[2]]) + found[3], page)


def _markdown(table: dict[str, Any]) -> str:
    cells = pd.DataFrame(
        {
            title: {
                name: _cell({**table, **_entry(figure), **_entry(model, "method")})
                for name, figure in table["figures"].items()
            }
            for title, model in table["models"].items()
        }
    )
    cells = cells.T if table.get("model_per_row") else cells
    rows = [[table["corner"], *cells.columns], *cells.reset_index().to_numpy().tolist()]
    header, *body = ("| " + " | ".join(row) + " |\n" for row in rows)
    return "".join([header, "|---" * len(rows[0]) + "|\n", *body])


def _entry(given: Any, key: str = "metric") -> dict[str, Any]:
    return given if isinstance(given, dict) else {key: given}


def _metric(asked: dict[str, Any]) -> str:
    return f"{asked.get('prefix', '')}{asked['metric']}{asked.get('suffix', '')}"


def _cell(asked: dict[str, Any]) -> str:
    if isinstance(asked["method"], list):
        parts = [_cell(asked | {"method": method}) for method in asked["method"]]
        return " → ".join(parts) if all(parts) else ""
    key = tuple((asked | {"metric": _metric(asked)}).get(name, "all") for name in _KEY)
    summary = _summary(asked["summary"])
    if key not in summary.index:
        return ""
    row = summary.loc[key]
    if pd.isna(row["low" if "show" in asked else "mean"]):
        return ""
    if asked.get("show") == "interval":
        return f"{row['low']:+.3f} to {row['high']:+.3f}"
    if asked.get("show") == "verdict":
        if row["low"] <= 0 <= row["high"]:
            return "could be chance"
        return "better" if (row["low"] > 0) == (asked["better"] == "higher") else "worse"
    text = format(row["mean"], layout := asked.get("format", ".3f"))
    if pd.notna(row.get("se")) and asked.get("errors", True):
        error = format(row["se"], layout)
        text += " ±" + (error.removesuffix("%") if "%" in error else error.removeprefix("0"))
    if "against" in asked:
        marked = _significant(asked["summary"], asked["against"], asked.get("shared_base"))
        text += r"\*" if key in marked else ""
    return text


@functools.cache
def _summary(name: str) -> Any:
    return pd.read_csv(HERE / f"summaries/{name}.csv").set_index(_KEY)


@functools.cache
def _significant(name: str, baseline: str, shared_base: str | None) -> set[tuple[str, ...]]:
    tests = compare(_summary(name).reset_index(), [baseline], [shared_base] if shared_base else [])
    return set(tests.loc[tests["significant"], _KEY].itertuples(index=False, name=None))


def main() -> None:
    """Stores any new summaries, and rewrites the pages."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", metavar="NAME=FOLDER")
    for source in parser.parse_args().sources:
        name, folder = source.split("=", 1)
        store(name, Path(folder))
    for page in PAGES:
        page.write_text(filled(page.read_text()))


if __name__ == "__main__":
    main()
