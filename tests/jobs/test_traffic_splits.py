import numpy as np
import pandas as pd
import pytest

import rdi_tf
from rdi_tf.data.comments import as_rows
from rdi_tf.jobs.traffic import choose_for_review, find_test_quotes, split_traffic


def traffic(count, abusive_every=4, **columns):
    texts = [
        f"{'You absolute fool' if n % abusive_every == 0 else 'A fine morning'}, number {n}."
        for n in range(count)
    ]
    return pd.DataFrame({"text": texts, **columns})


def margin(texts, title=None):
    return np.array([3.0 if "fool" in text else -3.0 for text in texts])


def texts_of(splits):
    return {name: list(rows.text) for name, rows in splits.parts.items()}


@pytest.mark.parametrize("code", range(12))
def test_spam_counts_once_wherever_it_falls(templates, code):
    spam = f"Meet singles tonight, code {code}"
    once = pd.concat([traffic(600), pd.DataFrame({"text": [spam]})])
    flood = pd.concat([once, pd.DataFrame({"text": [spam, f" {spam.upper()}"] * 200})])
    (plain, _), (flooded, notes) = (split_traffic(as_rows(f), templates) for f in (once, flood))
    assert texts_of(flooded) == texts_of(plain)
    assert notes == ["The 1,001 rows hold 601 distinct comments. Each counts once."]


def test_distinct_comments_are_counted_in_the_whole_file(templates):
    chatter = pd.DataFrame({"text": ["gg"] * 30_000})
    splits, _ = split_traffic(as_rows(pd.concat([traffic(600), chatter])), templates)
    assert sum(map(len, splits.parts.values())) == 601
    with pytest.raises(rdi_tf.InputError, match="has 401 distinct comments in 30,400 rows"):
        split_traffic(as_rows(pd.concat([traffic(400), chatter])), templates)


def test_a_split_column_is_followed_and_a_copy_stays_held_out(templates):
    rows = traffic(900, split=["train", "train", "test"] * 300)
    marked = list(rows["text"][2::3])
    rows = pd.concat([pd.DataFrame({"text": marked[:5], "split": "train"}), rows])
    found = texts_of(split_traffic(as_rows(rows), templates)[0])
    assert found["test"] == marked
    assert not set(found["train"] + found["validation"]) & set(marked)
    with pytest.raises(rdi_tf.InputError, match="marks no row as train"):
        split_traffic(as_rows(traffic(600, split="test")), templates)


@pytest.mark.parametrize(("labelled", "in_test"), [(100, 0), (1500, 300)])
def test_some_labels_are_judged_by_only_if_there_are_enough(templates, labelled, in_test):
    label = [float(n % 4 == 0) if n < labelled else np.nan for n in range(20_000)]
    splits, notes = split_traffic(as_rows(traffic(20_000, label=label)), templates)
    assert splits.test.labelled.sum() == pytest.approx(in_test, rel=0.15)
    assert len(splits.test) == pytest.approx(1000, rel=0.1)
    assert splits.validation.labelled.any() == bool(in_test) == (not notes)
    assert splits.train.labelled.sum() > labelled / 2


@pytest.mark.parametrize(("every", "quotes", "trained"), [(4, 250, 0.875), (200, 52, 0.44)])
def test_the_search_for_abuse_stops_at_enough_or_at_half(templates, every, quotes, trained):
    splits, _ = split_traffic(as_rows(traffic(20_000, every)), templates)
    found, left = find_test_quotes(splits, margin, templates)
    assert len(found) == pytest.approx(quotes, rel=0.25)
    assert len(left.train) / 20_000 == pytest.approx(trained, abs=0.02)
    assert (margin(left.train.text) > 0).mean() == pytest.approx(1 / every, rel=0.3)
    assert not set(found) & {*left.train.text, *left.validation.text}


def test_a_review_favours_groups_within_its_budget_and_trains_on_none(templates, monkeypatch):
    monkeypatch.setattr("rdi_tf.jobs.traffic._REVIEW_BYTES", 30_000)
    rows = traffic(6000, muslim=[int(n % 10 == 0) for n in range(6000)])
    whole, _ = split_traffic(as_rows(rows), templates)
    comments, members, splits = choose_for_review(whole, 500, 1000, templates)
    assert not set(comments["text"]) & set(splits.train.text)
    assert len(splits.train) == len(whole.train) - len(whole.train) // 2
    assert members["muslim"].mean() > 0.14
    assert np.average(members["muslim"], weights=comments["weight"]) == pytest.approx(0.1, abs=0.01)
    added = set(comments["text"]) - {*whole.test.text, *whole.validation.text}
    assert 15_000 < sum(len(text) + 40 for text in added) <= 30_000
    assert len(choose_for_review(whole, 0, 4000, templates)[2].train) == len(whole.train)


def test_labelled_comments_stay_in_training_and_out_of_a_review(templates):
    label = [float(n % 4 == 0) if n < 5500 else np.nan for n in range(12_000)]
    whole, _ = split_traffic(as_rows(traffic(12_000, label=label)), templates)
    comments, members, splits = choose_for_review(whole, 0, 1000, templates)
    assert whole.test.labelled.all()
    assert splits.train.labelled.sum() == whole.train.labelled.sum()
    assert len(comments) == len(members) > 2000
    assert min(int(text.split()[-1][:-1]) for text in comments["text"]) >= 5500
