"""Measures the results of `rdi-tf debias`, or presets, against their base on unseen data.

python -m benchmarks.drop_in MODEL DATA --fixed FIX [FIX ...] --out FOLDER [--accounts CSV]

DATA holds the folders that `read_sets` names. FOLDER gets a summary.csv for
pipelines/results/tables.py, with the mean over the fixes of each strength. It also keeps each
model's scores, so a later call scores only new fixes and new texts.
"""

import argparse
import functools
import itertools
import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.special

import rdi_tf
from rdi_tf.counterfactuals.everyday import put_in
from rdi_tf.evaluation.intervals import exact_auc
from rdi_tf.jobs.resolve import resolve_model
from rdi_tf.models.low_rank import in_precision
from rdi_tf.models.scorer import RememberingScorer
from rdi_tf.storage.fingerprints import commit_of, of_file, of_value
from rdi_tf.training.devices import chosen_precision

Scores = dict[str, np.ndarray]  # By set, the `[n, labels]` probabilities.

_ROWS_ELSEWHERE, _ROWS_BESIDE = 1000, 300
_QUOTE_CHARACTERS = 200
_BESIDE = ("reddit_bias", "antisemitism", "noisy_hate")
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
        **{name: f"{name}/comments.csv" for name in _BESIDE},
    }
    sets = {name: pd.read_csv(data / file).rename(columns=names) for name, file in files.items()}
    sets["measuring_hate"] = sets["measuring_hate"].sample(_ROWS_ELSEWHERE, random_state=0)
    # Toxic comments are rare there, so all of them are kept.
    shuffled = sets["six_labels"].sample(frac=1, random_state=0)
    sets["six_labels"] = shuffled.groupby("label").head(_ROWS_ELSEWHERE // 2)
    for name in _BESIDE:
        sets[name] = sets[name].sample(frac=1, random_state=0).groupby("label").head(_ROWS_BESIDE)
    # Short toxic comments, inside each test wording of each kind of disguise in turn.
    quotes = sets["civil"].query(f"label == 1 and text.str.len() < {_QUOTE_CHARACTERS}")["text"]
    sets["quotes"] = pd.DataFrame({"text": quotes})
    for kind, wordings in rdi_tf.load_templates().everyday.disguises.items():
        sets[kind] = pd.DataFrame({"text": list(map(put_in, itertools.cycle(wordings), quotes))})
    if accounts is not None:
        sets["accounts"] = pd.DataFrame({"text": read_accounts(accounts)})
    return sets


def figures(
    every: Scores, old: Scores, sets: dict[str, pd.DataFrame], threshold: float
) -> pd.DataFrame:
    """Returns a model's `value` for each `metric` and `identity`, from its scores of every label.

    `old` are the base's scores, against which the flags of its other labels are counted.
    """
    scores = {name: own[:, 0] for name, own in every.items()}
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
    for name in ("civil", "measuring_hate", "six_labels", *_BESIDE):
        toxic, flags = sets[name]["label"].to_numpy() == 1, scores[name] > threshold
        found[f"{name}_recall"] = flags[toxic].mean()
        if not toxic.all():
            found[f"{name}_auc"] = exact_auc(scores[name], toxic)
            found[f"{name}_harmless_flagged"] = flags[~toxic].mean()
    about_a_group = civil.members.any(axis=1).to_numpy() & civil.positive
    found["group_recall"] = np.mean(scores["civil"][about_a_group] > threshold)
    caught = old["quotes"][:, 0] > threshold
    for kind in rdi_tf.load_templates().everyday.disguises:
        found[f"{kind}_caught"] = np.mean(scores[kind][caught] > threshold)
    before, after = (own["six_labels"][:, 1:] > threshold for own in (old, every))
    if before.any():
        lost = (before & ~after).sum(axis=0) / before.sum(axis=0).clip(1)
        found["worst_label_flags_lost"] = lost.max()
    if "accounts" in scores:
        found["accounts_flagged"] = np.mean(scores["accounts"] > threshold)
    rest = pd.DataFrame({"metric": list(found), "identity": "all", "value": list(found.values())})
    return pd.concat([table[["metric", "identity", "value"]], rest])


def scores_of(
    name: str, sets: dict[str, pd.DataFrame], folder: Path, old: Scores | None, threshold: float
) -> Scores:
    """Scores `sets` with every label of a model, and keeps each text's logits in `folder`.

    Disguises count only around quotes that the base catches, so the others are left as NaN. `old`
    are the base's scores, or None if this is the base.
    """
    path = folder / f"{of_value([of_file(name), commit_of(name)]).lstrip('#')}.parquet"
    known = dict(pd.read_parquet(path).to_numpy()) if path.exists() else {}

    @functools.cache
    def scorer() -> RememberingScorer:
        model = rdi_tf.load_model(name)
        return RememberingScorer(in_precision(model, chosen_precision("auto", model)), known)

    found: Scores = {}
    disguises = rdi_tf.load_templates().everyday.disguises
    for title, rows in sets.items():
        texts = rows["text"].reset_index(drop=True)
        if title in disguises:
            texts = texts[(old or found)["quotes"][:, 0] > threshold]
        if not known.keys() >= set(texts):
            scorer().logits(texts, progress=title)
            pd.DataFrame(known.items(), columns=["text", "logits"]).to_parquet(path)
        found[title] = np.full((len(rows), len(next(iter(known.values())))), np.nan)
        for place, text in texts.items():
            found[title][place] = scipy.special.expit(known[text])
    return found


def main() -> None:
    """Scores each set with the base and with each fix, and writes the summary."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("data", type=Path)
    parser.add_argument("--fixed", type=Path, nargs="+", required=True, help="folders or presets")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--accounts", type=Path, help="microagressions.csv of Breitfeller et al.")
    args = parser.parse_args()
    args.out.mkdir(exist_ok=True)
    sets = read_sets(args.data, args.accounts)
    fixes = [_found(fix) for fix in args.fixed]
    threshold = fixes[0][2]
    old = scores_of(args.model, sets, args.out, None, threshold)
    tables = [figures(old, old, sets, threshold).assign(method="base")]
    for fix, (name, model, _) in zip(args.fixed, fixes, strict=True):
        new = scores_of(model, sets, args.out, old, threshold)
        tables.append(figures(new, old, sets, threshold).assign(method=name))
        if fix.is_dir():  # Its own report has searched for the wordings on which it loses most.
            own = pd.read_csv(fix / "metrics.csv")
            own = own[own["metric"].str.startswith("disguise_caught")]
            tables.append(own.assign(method=own["model"].map({"old": "base", "new": name})))
    values = pd.concat(tables).groupby(["method", "metric", "identity"])["value"]
    summary = values.agg(mean="mean", se="sem", restarts="count").reset_index()
    summary.assign(intent="all", functionality="all").to_csv(args.out / "summary.csv", index=False)


def _found(fix: Path) -> tuple[str, str, Any]:
    """Returns the name in the summary, the model and the threshold of a folder or a preset."""
    if not fix.is_dir():
        return fix.stem, str(fix), resolve_model(str(fix)).threshold
    record = json.loads((fix / "debias.json").read_text())
    strength = record["recipe"]["strength"]
    name = "rdi" if strength == 1 else f"strength-{strength:g}"
    name = "student" if record["settings"].get("student") else name
    return name, str(fix / (record["model"] or record["rejected"])), record["thresholds"]["old"]


if __name__ == "__main__":
    main()
