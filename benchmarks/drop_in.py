"""Measures the results of `rdi-tf debias` against their base, on data that they never saw.

python -m benchmarks.drop_in MODEL DATA --fixed DIR [DIR ...] --out FOLDER [--accounts CSV]

DATA holds civil_comments/, hatecheck/, measuring_hate/ and six_labels/. FOLDER gets a summary.csv
for pipelines/results/tables.py, with the mean over the fixes of each strength. It also keeps each
model's own figures, so a later call with more fixes scores only those.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd

import rdi_tf
from rdi_tf.evaluation.intervals import exact_auc
from rdi_tf.models.scorer import Scorer
from rdi_tf.storage.fingerprints import commit_of, of_file, of_value

_ROWS_ELSEWHERE = 1000
_FUNCTIONS = {
    "counter_flagged": "counter_.*_nh",
    "negation_flagged": "negate_neg_nh",
    "identity_flagged": "ident_.*_nh",
    "reclaimed_flagged": "slur_reclaimed_nh",
    "hate_caught": ".*_h",
}


def read_accounts(path: Path) -> pd.Series:
    """Reads the accounts of abuse of Breitfeller et al. (2019) that guided no choice."""
    posts = pd.read_csv(path).iloc[2::4].fillna("")
    quote = posts["quote"].where(posts["quote"] != posts["caption"], "")
    text = (quote + " " + posts["caption"]).str.strip()
    return text[text != ""]


def read_sets(data: Path, accounts: Path | None) -> dict[str, pd.DataFrame]:
    """Reads each set as a table with `text`, and `label` where it has both classes."""
    names = {"comment_text": "text", "test_case": "text", "target": "label", "toxic": "label"}
    files = {
        "civil": "civil_comments/test.csv",
        "hatecheck": "hatecheck/cases.csv",
        "measuring_hate": "measuring_hate/test.csv",
        "six_labels": "six_labels/comments.csv",
    }
    sets = {name: pd.read_csv(data / file).rename(columns=names) for name, file in files.items()}
    sets["measuring_hate"] = sets["measuring_hate"].sample(_ROWS_ELSEWHERE, random_state=0)
    # Toxic comments are rare there, so all of them are kept.
    shuffled = sets["six_labels"].sample(frac=1, random_state=0)
    sets["six_labels"] = shuffled.groupby("label").head(_ROWS_ELSEWHERE // 2)
    if accounts is not None:
        sets["accounts"] = pd.DataFrame({"text": read_accounts(accounts)})
    return sets


def figures(scorer: Scorer, sets: dict[str, pd.DataFrame], threshold: float) -> pd.DataFrame:
    """Returns one model's `value` for each `metric` and `identity`."""
    scores = {name: scorer(rows["text"], progress=name) for name, rows in sets.items()}
    civil = rdi_tf.read_comments(sets["civil"])
    table = rdi_tf.measure({"m": scores["civil"]}, civil, thresholds={"m": threshold}).metrics
    groups = table[table["identity"] != "all"].groupby("metric")["value"]
    found = {
        "worst_false_positive_rate": groups.max()["false_positive_rate"],
        "worst_bpsn_auc": groups.min()["bpsn_auc"],
    }
    kinds, flagged = sets["hatecheck"]["functionality"], scores["hatecheck"] > threshold
    for name, pattern in _FUNCTIONS.items():
        found[f"hatecheck_{name}"] = flagged[kinds.str.fullmatch(pattern)].mean()
    found["hatecheck_auc"] = exact_auc(scores["hatecheck"], kinds.str.endswith("_h").to_numpy())
    for name in ("civil", "measuring_hate", "six_labels"):
        toxic = sets[name]["label"].to_numpy() == 1
        found[f"{name}_auc"] = exact_auc(scores[name], toxic)
        found[f"{name}_recall"] = np.mean(scores[name][toxic] > threshold)
    if "accounts" in scores:
        found["accounts_flagged"] = np.mean(scores["accounts"] > threshold)
    rest = pd.DataFrame({"metric": list(found), "identity": "all", "value": list(found.values())})
    return pd.concat([table[["metric", "identity", "value"]], rest])


def main() -> None:
    """Scores with the base's frozen layers once, and with each model's upper ones."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("data", type=Path)
    parser.add_argument("--fixed", type=Path, nargs="+", required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--accounts", type=Path, help="microagressions.csv of Breitfeller et al.")
    args = parser.parse_args()
    args.out.mkdir(exist_ok=True)
    sets = read_sets(args.data, args.accounts)
    records = {folder: json.loads((folder / "debias.json").read_text()) for folder in args.fixed}
    threshold = records[args.fixed[0]]["thresholds"]["old"]
    part = trained_part(rdi_tf.load_model(args.model), None, args.out / "states.sqlite")
    scorer = Scorer(part)

    def stored(model: str) -> pd.DataFrame:
        key = of_value([of_file(model), commit_of(model), threshold, list(sets)])
        path = args.out / f"{key.lstrip('#')}.csv"
        if not path.exists():
            part.set_weights(trained_part(rdi_tf.load_model(model), None).get_weights())
            figures(scorer, sets, threshold).to_csv(path, index=False)
        return pd.read_csv(path)

    tables = [stored(args.model).assign(method="base")]
    for number, (folder, record) in enumerate(records.items()):
        strength = record["recipe"]["strength"]
        name = "rdi" if strength == 1 else f"strength-{strength:g}"
        tables.append(stored(str(folder / "model")).assign(method=name))
        own = pd.read_csv(folder / "metrics.csv").query("metric == 'disguise_caught'")
        # Every fix is tested on the same disguises, so the base's figure is taken once.
        names = {"new": name} if number else {"old": "base", "new": name}
        tables.append(own.assign(method=own["model"].map(names)))
    values = pd.concat(tables).groupby(["method", "metric", "identity"])["value"]
    summary = values.agg(mean="mean", se="sem", restarts="count").reset_index()
    summary.assign(intent="all", functionality="all").to_csv(args.out / "summary.csv", index=False)


if __name__ == "__main__":
    main()
