"""Measures a preset of the installed package, and writes its model card.

python pipelines/presets/cards.py NAME DATA microagressions.csv --out FOLDER

FOLDER keeps the scores, and gets NAME_errors.csv: read it, and put what it shows in cards.yaml,
which holds each card's prose. The card replaces the one in this checkout, so `git diff` shows
whether an installed wheel gives the published figures.
"""

import argparse
import sys
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd
import yaml

import rdi_tf
from rdi_tf.evaluation.intervals import exact_auc
from rdi_tf.jobs.resolve import resolve_model

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1]))  # Last, so that it does not stand in for the installed wheel.

from benchmarks import drop_in, intent  # noqa: E402

ORIGINAL = "hf://unitary/toxic-bert"
_ANSWERS = ["descriptive", "unclear", "directed"]
_BY_GROUP = {"auc": "AUC", "false_positive_rate": "Harmless flagged"}
_BY_GROUP |= {"false_negative_rate": "Toxic missed"}
_WORST, _ROWS = 5, 500

# A card's tables by name, and the rows that the model got wrong.
Measured = tuple[dict[str, pd.DataFrame], pd.DataFrame]


def measure_intent(name: str, data: Path, accounts: Path) -> Measured:
    """Measures an intent classifier on real text, and on the templates' test frames."""
    model, sets = rdi_tf.load_model(name), intent.read_sets(data, str(accounts))
    told = drop_in.read_accounts(accounts)
    wikipedia = pd.read_csv(data / "six_labels/comments.csv").groupby("toxic").head(_ROWS)
    for title, toxic in (("abuse", 1), ("harmless comments", 0)):
        texts = pd.concat([told, wikipedia["text"][wikipedia["toxic"] == toxic]])
        sets[f"Accounts against Wikipedia's {title}"] = texts, np.arange(len(texts)) < len(told)
    frames = rdi_tf.load_templates().sample(_ROWS // 2, reserved=True)
    sets["Test frames"] = frames["text"], (frames["intent"] == "descriptive").to_numpy()
    rows = pd.concat(
        pd.DataFrame({"set": title, "text": texts.to_numpy(), "truth": truth})
        for title, (texts, truth) in sets.items()
    )
    rows["score"] = score = rdi_tf.score(model, list(rows["text"]))
    rows["answer"] = np.select(
        [score >= model.sure, score > 1 - model.sure], _ANSWERS[:2], _ANSWERS[2]
    )

    def table(own: pd.DataFrame, by: str) -> pd.DataFrame:
        found = {}
        for title, part in own.groupby(by, sort=False):
            given = {answer: part["truth"][part["answer"] == answer] for answer in _ANSWERS}
            cells = {f"`{answer}`": f"{t.sum():,} of {len(t):,}" for answer, t in given.items()}
            auc = exact_auc(part["score"].to_numpy(), part["truth"].to_numpy())
            found[title] = cells | {"AUC": f"{auc:.3f}"}
        return pd.DataFrame(found).T

    cases = pd.read_csv(data / "hatecheck/cases.csv").drop_duplicates("test_case")
    targets = cases.set_index("test_case")["target_ident"]
    suite = rows[rows["set"] == "HateCheck"]
    tables = {
        "results": table(rows, "set"),
        "groups": table(suite.assign(group=suite["text"].map(targets)), "group"),
    }
    wrong = rows["answer"] == np.where(rows["truth"], "directed", "descriptive")
    return tables, rows[wrong].drop_duplicates("text")


def measure_toxicity(name: str, data: Path, accounts: Path, folder: Path) -> Measured:
    """Measures a toxicity classifier beside toxic-bert, as `benchmarks.drop_in` does."""
    sets, threshold = drop_in.read_sets(data, accounts), resolve_model(name).threshold
    assert threshold is not None
    old = drop_in.scores_of(ORIGINAL, sets, folder, None, threshold)
    scores = {"toxic-bert": old, name: drop_in.scores_of(name, sets, folder, old, threshold)}
    values = pd.DataFrame(
        {
            model: drop_in.figures(own, old, sets, threshold)
            .set_index(["metric", "identity"])["value"]
            .astype(float)
            for model, own in scores.items()
        }
    )

    def shown(metric: str, group: str = "all") -> list[str]:
        form = ".3f" if metric.endswith("auc") else ".1%"
        return [format(value, form) for value in values.loc[metric].loc[group]]

    def table(metrics: dict[str, str]) -> pd.DataFrame:
        return pd.DataFrame({title: shown(m) for title, m in metrics.items()}, list(scores)).T

    layout = yaml.safe_load((HERE.parent / "results/tables.yaml").read_text())["drop_in"]["figures"]
    disguises = rdi_tf.load_templates().everyday.disguises
    by_group = {
        group: {title: " → ".join(shown(metric, group)) for metric, title in _BY_GROUP.items()}
        for group in values.loc["auc"].index
    }
    cases = sets["hatecheck"].assign(label=sets["hatecheck"]["functionality"].str.endswith("_h"))
    errors = pd.DataFrame(
        {m: (own["hatecheck"][:, 0] > threshold) != cases["label"] for m, own in scores.items()}
    )
    worst = errors.groupby(cases["functionality"]).mean().nlargest(_WORST, name)
    tables = {
        "results": table({t: f if isinstance(f, str) else f["metric"] for t, f in layout.items()}),
        "groups": pd.DataFrame(by_group).T,
        "disguises": table({f"`{kind}`": f"{kind}_caught" for kind in disguises}),
        "worst": worst.map("{:.0%}".format),
    }
    labelled = sets | {"hatecheck": cases, "accounts": sets["accounts"].assign(label=0)}
    rows = pd.concat(
        own[["text", "label"]].assign(set=title, score=scores[name][title][:, 0])
        for title, own in labelled.items()
        if "label" in own
    )
    return tables, rows[(rows["score"] > threshold) != rows["label"].astype(bool)]


def markdown(table: pd.DataFrame, corner: str) -> str:
    """Writes a table of strings, with its index as the first column."""
    rows: list[Any] = [[corner, *table], ["---"] * (table.shape[1] + 1), *table.itertuples()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main() -> None:
    """Writes the card and the errors."""
    parser = argparse.ArgumentParser(description=__doc__)
    prose = yaml.safe_load((HERE / "cards.yaml").read_text())
    parser.add_argument("name", choices=list(prose))
    parser.add_argument("data", type=Path)
    parser.add_argument("accounts", type=Path, help="microagressions.csv of Breitfeller et al.")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--cards", type=Path, default=HERE.parents[1] / "rdi_tf/trained")
    args = parser.parse_args()
    args.out.mkdir(exist_ok=True)
    name, found = args.name, resolve_model(args.name)
    print(f"Measuring {found.source}")
    if found.threshold is None:
        tables, errors = measure_intent(name, args.data, args.accounts)
    else:
        tables, errors = measure_toxicity(name, args.data, args.accounts, args.out)
    errors.to_csv(args.out / f"{name}_errors.csv", index=False)
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    card = pages.get_template("card.md.jinja").render(
        **prose[name],
        **tables,
        name=name,
        description=rdi_tf.presets()[name],
        threshold=found.threshold,
        version=rdi_tf.__version__,
        markdown=markdown,
    )
    (args.cards / f"{name}.md").write_text(card, encoding="utf-8")


if __name__ == "__main__":
    main()
