import runpy

import pandas as pd
import pytest
import yaml


@pytest.fixture(scope="module")
def tables(root):
    return runpy.run_path(str(root / "pipelines/results/tables.py"))


def test_the_pages_hold_what_the_summaries_say(tables):
    pages = [page.read_text() for page in tables["PAGES"]]
    assert [tables["filled"](page) for page in pages] == pages
    names = yaml.safe_load((tables["HERE"] / "tables.yaml").read_text())
    assert [name for name in names if f"<!-- table: {name} -->" not in "".join(pages)] == []


def test_a_figure_of_a_run_keeps_the_interval_of_its_change(tables, tmp_path):
    header = "model,identity,intent,metric,value,low,high,n\n"
    values = "base,all,all,auc,0.8,0.7,0.9,50\nrdi,all,all,auc,0.85,0.75,0.95,50\n"
    (tmp_path / "metrics.csv").write_text(header + values)
    (tmp_path / "changes.csv").write_text(header + "rdi,all,all,auc,0.05,0.01,0.09,50\n")
    found = tables["summary_of"](tmp_path).set_index("method")
    assert found.loc["rdi", ["mean", "low", "high"]].tolist() == [0.85, 0.01, 0.09]
    assert pd.isna(found.loc["base", "low"])
