import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest
import scipy.special

import rdi_tf
from benchmarks.review import simulate
from rdi_tf.cli.main import main
from rdi_tf.evaluation.results import read_results
from rdi_tf.evaluation.review import POOL, Review
from rdi_tf.evaluation.review_sheets import ids_of, read_sheet
from rdi_tf.jobs.clearance import verdict_on

AWKWARD = ["=1+1", "-so so", "@you", "007", "one\r\ntwo", " wide  gaps ", "café \x1b[0m", "'hm'"]


def comments(harm=0.0, rows=5000, seed=0):
    """The new model clears harmless comments about Muslims, and may miss abuse of Black people."""
    rng = np.random.default_rng(seed)
    black, muslim = rng.random((2, rows)) < 0.2
    label = rng.random(rows) < 0.15 + 0.15 * (black | muslim)
    old = -4 + 4 * label + rng.normal(0, 1.5, rows) + 2 * (muslim & ~label)
    new = old + rng.normal(0, 0.1, rows) - 2 * (muslim & ~label) - harm * (black & label)
    columns = {"label": label * 1, "black": black * 1, "muslim": muslim * 1}
    scores = {"old": scipy.special.expit(old), "new": scipy.special.expit(new)}
    frame = pd.DataFrame({"text": [f"Comment {n}" for n in range(rows)], **columns, **scores})
    changed = frame.index[(old > 0) != (new > 0)]
    frame.loc[changed[: len(AWKWARD)], "text"] = AWKWARD
    return frame


def measured(frame, thresholds=0.5):
    scores = {name: frame[name].to_numpy() for name in ("old", "new")}
    return rdi_tf.measure(scores, frame, thresholds=dict.fromkeys(scores, thresholds))


def begun(frame, folder):
    measured(frame.drop(columns="label")).judged().save(folder, tfma=False)
    return folder


def filled(frame, path):
    sheet = pd.read_csv(path, dtype=str, keep_default_na=False)
    labels = pd.Series(frame["label"].to_numpy(), ids_of(frame["text"]))
    return sheet.assign(label=sheet["review_id"].map(labels))


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    return {harm: begun(comments(harm), tmp_path_factory.mktemp("review")) for harm in (0, 1)}


@pytest.fixture
def folder(started, tmp_path):
    return shutil.copytree(started[0], tmp_path / "out")


def test_the_sheet_draws_on_every_stratum_and_hides_the_verdicts(started):
    frame, sheet = comments(1), pd.read_csv(started[1] / "review.csv")
    assert (list(sheet), len(sheet)) == (["text", "label", "review_id"], 300)
    assert sheet["label"].isna().all()
    assert sheet["review_id"].is_monotonic_increasing
    drawn = frame.set_axis(ids_of(frame["text"])).loc[sheet["review_id"]]
    kinds = (drawn["old"] > 0.5) + 2 * (drawn["new"] > 0.5)
    assert set(kinds) == {0, 1, 2, 3}
    assert all(set(kinds[drawn[group] == 1]) >= {0, 1, 3} for group in ("black", "muslim"))


@pytest.mark.parametrize(("harm", "status"), [(0, 0), (1, 1)])
def test_the_verdict_is_that_of_all_the_labels(started, tmp_path, capsys, harm, status):
    frame, out = comments(harm), shutil.copytree(started[harm], tmp_path / "out")
    filled(frame, out / "review.csv").to_csv(tmp_path / "done.csv", index=False)
    assert measured(frame).judged().decision.status == status
    assert main(["review", str(out), str(tmp_path / "done.csv")]) == status
    headline = "Do not ship it" if status else "Ship it"
    assert capsys.readouterr().out.startswith(headline)
    assert all(headline in (out / name).read_text() for name in ("report.html", "report.md"))
    assert main(["gate", str(out)]) == status
    effects = pd.read_csv(out / "reviewed.csv").set_index(["identity", "effect"])
    truth = len(frame.query("black == label == 1 and old > 0.5 and new <= 0.5"))
    _, low, high = effects.loc["black", "newly_missed"]
    assert low <= truth <= high <= low + 15


def test_a_review_tells_each_change_with_its_interval_and_no_rate_itself(started, tmp_path):
    frame, out = comments(1), shutil.copytree(started[1], tmp_path / "out")
    found = rdi_tf.review(out, filled(frame, out / "review.csv"))
    said, number = str(found.answer), r"(-?[\d.]+)"
    for words, rows in (
        ("more toxic comments about black people: up", "black == label == 1"),
        ("fewer harmless comments about Muslims: down", "muslim == 1 and label == 0"),
    ):
        told = re.search(rf"{words} {number} points \({number} to {number}\)", said)
        value, low, high = map(float, told.groups())
        old, new = (frame.query(rows)[["old", "new"]] > 0.5).mean()
        assert low < 100 * (old - new) < high
        assert low < value < high
    assert not re.search("(toxic|harmless) comments[^.]*(up|down) from", said)
    causes = [c.cause for c in found.decision.checks if c.row_metric == "false_negative_rate"]
    assert causes
    assert all(re.search(r"changed by \S+ \(\S+ to \S+\);", cause) for cause in causes)


def test_with_every_label_the_figures_are_those_of_measure():
    frame = comments(1, rows=1500)
    whole, blind = (measured(own, [0.5, 0.9]) for own in (frame, frame.drop(columns="label")))
    review = Review.of(blind).labelled(pd.Series(frame["label"].to_numpy(), ids_of(frame["text"])))
    keys = ["model", "identity", "intent", "metric"]
    tables = review.estimates.tables("old", "new")
    for found, exact in zip(tables, (whole.metrics, whole.changes), strict=True):
        found = found.set_index(keys)
        assert "false_negative_rate@0.9" in found.index.unique("metric")
        pd.testing.assert_frame_equal(found, exact.set_index(keys).loc[found.index])


def test_weights_undo_a_favour_to_comments_that_name_a_group():
    frame = comments(1)
    named = (frame["black"] + frame["muslim"]) > 0
    part = frame[named | (frame.index % 3 == 0)].assign(weight=3.0 - 2 * named).reset_index()
    blind = measured(frame.drop(columns="label")[:300])
    review = Review.of(blind, part[["text", "old", "new", "weight"]], part[["black", "muslim"]] > 0)
    review = review.labelled(pd.Series(frame["label"].to_numpy(), ids_of(frame["text"])))
    changes = review.estimates.tables("old", "new")[1].set_index(["identity", "metric"])
    found, toxic = changes.loc["all", "false_negative_rate"], frame[frame["label"] == 1]
    rise = (toxic["old"] > 0.5).mean() - (toxic["new"] > 0.5).mean()
    assert found["value"] == pytest.approx(rise, abs=0.008)
    assert found["n"] == pytest.approx(len(toxic), rel=0.05)


@pytest.mark.parametrize("labels", [40, 300])
def test_the_intervals_cover_the_truth(labels):
    found = simulate(comments(1, rows=12_000), 0.5, trials=8, labels=labels, rounds=1)
    assert min(found["inexact_counts_covered"], found["rates_covered"]) >= 0.93
    assert found["opposite"] == 0
    assert found["random_labels_misses"] > 10 * labels


def test_labels_accumulate_and_no_sheet_is_replaced(folder):
    frame = comments()
    sheet = filled(frame, folder / "review.csv")
    sheet.loc[8:, "label"] = None
    sheet.assign(notes="mine").to_csv(folder / "review.csv", index=False)
    typed = (folder / "review.csv").read_bytes()
    first, again = (rdi_tf.review(folder, folder / "review.csv") for _ in range(2))
    assert (first.decision.status, again.next_sheet) == (3, str(folder / "review-2.csv"))
    more = filled(frame, first.next_sheet)
    assert f"About {len(more)} more labels" in str(first.answer)
    assert not set(more["review_id"]) & set(sheet["review_id"][:8])
    assert rdi_tf.review(folder, more).decision.basis.reviewed == 8 + len(more)
    assert (folder / "review.csv").read_bytes() == typed
    begun(comments(seed=1), folder)
    assert typed in [path.read_bytes() for path in folder.glob("review-*.csv")]


def test_a_sheet_is_read_as_spreadsheets_save_it(folder, tmp_path):
    frame = comments()
    sheet = filled(frame, folder / "review.csv").sample(frac=1, random_state=0)
    wanted = sheet.set_index("review_id")["label"].to_dict()
    assert set(ids_of(AWKWARD)) <= set(wanted)
    assert ids_of(["'=Café\r\n au lait "]) == ids_of(["=cafe\u0301 au lait"]) == ["rb04a2b8262c9"]
    bare = sheet.drop(columns="review_id").assign(comment="?", split="mine", toxic="ask")
    bare["text"] = bare["text"].str.replace("\r\n", "\n").str.strip().str.removeprefix("'")
    bare.assign(label=bare["label"] == 1).to_csv(tmp_path / "a.csv", sep=";", encoding="utf-16")
    words = sheet.assign(label=sheet["label"].map({0: "no", 1: "Yes"}))
    words.to_excel(tmp_path / "b.xlsx", index=False)
    for name in ("a.csv", "b.xlsx"):
        assert read_sheet(tmp_path / name).set_index("text")["label"].to_dict() == wanted
    mangled = sheet.assign(text=sheet["text"].replace({"007": 7, "'=1+1": 2}))
    assert rdi_tf.review(folder, mangled).decision.basis.reviewed == 300


def test_a_wrong_sheet_or_folder_changes_nothing(folder, tmp_path):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    sheet = filled(comments(), folder / "review.csv")
    for where, given, cause in (
        (folder, folder / "review.csv", "no row has a label"),
        (folder, pd.DataFrame({"text": ["Elsewhere"], "label": 1}), "none of its labelled"),
        (folder, sheet.assign(label="maybe"), "'maybe' in column 'label'"),
        (tmp_path, sheet, "nothing to review"),
    ):
        with pytest.raises(rdi_tf.InputError, match=cause):
            rdi_tf.review(where, given)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    measured(comments(seed=1)).save(folder, tfma=False)
    with pytest.raises(rdi_tf.InputError, match="replaced since"):
        rdi_tf.review(folder, sheet)


def test_a_failed_model_is_set_aside_until_the_labels_are_corrected(folder):
    sheet = fixed_in(folder, model="model")
    assert rdi_tf.review(folder, sheet.assign(label=1)).model == str(folder / "rejected")
    assert "Do not ship it" in (folder / "rejected/README.md").read_text()
    with pytest.raises(rdi_tf.InputError, match="failed its gate"):
        verdict_on(folder / "rejected").check("it", "--force")
    assert json.loads((folder / "debias.json").read_text())["model"] is None
    assert rdi_tf.review(folder, sheet).decision.passed
    assert "Ship it" in (folder / "model/README.md").read_text()
    assert not (folder / "rejected").exists()
    assert "auc" not in set(read_results(folder / "metrics.csv")["metric"])


def test_a_group_that_is_too_small_asks_for_no_labels(tmp_path):
    frame = comments().assign(jewish=np.arange(5000) < 20)
    sheet = filled(frame, begun(frame, tmp_path) / "review.csv")
    found = rdi_tf.review(tmp_path, sheet)
    assert (found.decision.status, found.next_sheet) == (3, None)
    assert "--skip-small" in str(found.answer)
    assert rdi_tf.review(tmp_path, sheet, skip_small=True).decision.passed
    assert rdi_tf.review(tmp_path, sheet).decision.status == 3


def test_only_comments_that_may_be_asked_for_are_stored(folder):
    review = Review.load(folder)
    assert (len(review.comments), (review.comments["text"] != "").sum()) == (5000, 3000)
    stored = pd.read_parquet(folder / POOL)
    stored.attrs["format_version"] = 2
    stored.to_parquet(folder / POOL)
    with pytest.raises(rdi_tf.InputError, match="version"):
        Review.load(folder)


def test_a_review_replaces_the_rates_from_too_few_random_labels(tmp_path):
    frame = comments()
    few = measured(frame.assign(label=frame["label"][:250])).judged().save(tmp_path, tfma=False)
    rest = frame[250:].reset_index().assign(weight=1.0)
    groups = rest[["black", "muslim"]] > 0
    Review.of(few, rest[["text", "old", "new", "weight"]], groups).save(tmp_path)
    assert few.decision.status == 3
    assert rdi_tf.review(tmp_path, filled(frame, tmp_path / "review.csv")).decision.passed
    page = (tmp_path / "report.html").read_text()
    listed = page[page.index("<!-- changed -->") : page.index("<!-- /changed -->")]
    assert listed.count("<blockquote") == ((frame["old"] > 0.5) != (frame["new"] > 0.5)).sum()


def fixed_in(folder, **roles):
    """Makes the folder a fix's, with a model for each role whose card holds the role's name."""
    record = {"format_version": 3, "model": None, "thresholds": {"old": 0, "new": 0}}
    (folder / "debias.json").write_text(json.dumps(record | roles))
    for role, name in roles.items():
        (folder / name).mkdir()
        (folder / name / "README.md").write_text(f"# {role}\n")
        (folder / name / "rdi_tf.json").write_text('{"format_version": 1}')
    return filled(comments(), folder / "review.csv")


def test_a_failed_review_says_where_the_earlier_model_is(folder, capsys):
    fixed_in(folder, model="model", kept="previous").assign(label=1).to_csv(folder / "done.csv")
    assert main(["review", str(folder), str(folder / "done.csv")]) == 1
    places = f"Rejected model: {folder}/rejected\nEarlier model: {folder}/previous\n"
    assert capsys.readouterr().out.endswith(places)
    assert (folder / "previous/README.md").read_text() == "# kept\n"


def test_a_pass_is_never_given_to_the_earlier_model(folder):
    sheet = fixed_in(folder, rejected="rejected", kept="model")
    shutil.rmtree(folder / "rejected")
    found = rdi_tf.review(folder, sheet)
    assert (found.decision.passed, found.model, found.kept) == (True, None, str(folder / "model"))
    assert (folder / "model/README.md").read_text() == "# kept\n"
    assert not verdict_on(folder / "model").outcome


def test_a_model_of_the_users_own_is_not_replaced(folder):
    sheet = fixed_in(folder, rejected="rejected")
    (folder / "model").mkdir()
    with pytest.raises(rdi_tf.InputError, match="no job of rdi-tf wrote"):
        rdi_tf.review(folder, sheet)


def test_the_gate_repeats_a_reviews_answer(folder, tmp_path, capsys):
    found = rdi_tf.review(folder, filled(comments(), folder / "review.csv"))
    assert "does not estimate AUC" in str(found.answer)
    assert main(["gate", str(folder), "--no-tfma", "--out", str(tmp_path / "ci")]) == 0
    checks, _, said = capsys.readouterr().out.partition("\n\n")
    assert (checks[:6], said) == ("PASS: ", f"{found.answer}\n")
    assert "Who gains: Muslims" in said
    assert (tmp_path / "ci/report.md").read_text() == (folder / "report.md").read_text()
    assert not any(b"Comment 1" in path.read_bytes() for path in (tmp_path / "ci").iterdir())


def test_a_gate_on_a_few_labels_quotes_nothing_and_says_how_to_get_a_sheet(tmp_path, capsys):
    frame = comments()
    frame.assign(label=frame["label"][:300]).to_csv(tmp_path / "in.csv", index=False)
    gate = ["gate", str(tmp_path / "in.csv"), "--baseline=old", "--candidate=new", "--no-tfma"]
    gate += ["--threshold=0.5", "--overwrite", "--out", str(out := tmp_path / "out")]
    assert main(gate) == 3
    assert "--label-column '' and --out" in capsys.readouterr().out
    assert not any(b"Comment 1" in path.read_bytes() for path in out.iterdir())
    assert main([*gate, "--label-column", ""]) == 3
    capsys.readouterr()
    assert main(["gate", str(out)]) == 3
    assert capsys.readouterr().out.endswith(f"Then:\n  rdi-tf review {out} {out}/review.csv\n")
    sheet = filled(frame, out / "review.csv")
    assert rdi_tf.review(out, sheet).decision.passed
    sheet.to_csv(out / "review-2.csv")
    assert main(gate) == 3
    assert [path.name for path in out.glob("review*")] == ["review-2.csv"]
