"""Divides the comments that a served model sees into training, validation and test rows."""

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.counterfactuals.everyday import WRITING, find_quotes
from rdi_tf.counterfactuals.swaps import with_identities
from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.examples import Examples, hash_draws
from rdi_tf.data.sampling import Splits, sample_rows
from rdi_tf.data.table import sizes_of
from rdi_tf.defaults import MIN_ROWS
from rdi_tf.errors import InputError

_FEWEST_COMMENTS, _HELD_SHARE = 500, 0.2
# For each held-out split: the most labelled rows, and the size that unlabelled ones fill it up to.
_SIZES = {"test": (6000, 1000), "validation": (1500, 1500)}
_FEWEST_LABELS = 100  # In the test rows. With fewer, the gate could never tell.


def split_traffic(rows: Examples, templates: Templates) -> tuple[Splits, list[str]]:
    """Returns the splits, which hold each message once, and notes on them for the report.

    Where the labels are too few to judge a fix by, only the training rows keep theirs.
    """
    total, notes = len(rows), []
    # Held-out rows come first, so that a message on both sides of a split column stays held out.
    rows = rows[np.lexsort((rows.split != "validation", rows.split != "test"))].distinct()
    if len(rows) < _FEWEST_COMMENTS:
        raise InputError(
            f"{rows.source} has {len(rows):,} distinct comments in {total:,} rows. The fix needs "
            f"{_FEWEST_COMMENTS}, and does best with 15,000 or more."
        )
    if total > len(rows):
        notes.append(f"The {total:,} rows hold {len(rows):,} distinct comments. Each counts once.")
    rest, held = rows[np.isin(rows.split, ("", "train"))], {}
    if not len(rest):
        raise InputError(
            f"{rows.source}: the split column marks no row as train. To ignore that column, pass "
            "--split-column ''."
        )
    for name, (labelled, filled) in _SIZES.items():
        if len(marked := rows[rows.split == name]):
            most = labelled if marked.labelled.any() else filled
            held[name] = marked[sample_rows(len(marked), most)]
        else:
            rest, held[name] = rest.hold_out(_shares(rest.labelled, labelled, filled), name)
    if not templates.everyday.tests:
        if not held["test"].labelled.any():
            raise InputError(
                "with no labels, a fix is checked on the built-in English frames. For other "
                "templates, give comments with labels."
            )
    elif rows.labelled.any() and not _can_judge(held["test"]):
        held = {name: _without_labels(part) for name, part in held.items()}
        notes.append(
            f"{rows.labelled.sum():,} comments have a label, and {rows.positive.sum():,} of them "
            "are toxic. That is too few to judge by, so labels were used only in training."
        )
    return Splits(rest, held["validation"], held["test"]), notes


def _shares(labelled: np.ndarray, most_labelled: int, filled: int) -> Any:
    """Returns each row's chance of being held out. Labelled rows are taken first."""
    known, unknown = labelled.sum(), (~labelled).sum()
    first = min(_HELD_SHARE * known, most_labelled)
    second = np.clip(filled - first, 0, _HELD_SHARE * unknown)
    return np.where(labelled, first / max(known, 1), second / max(unknown, 1))


def _can_judge(test: Examples) -> bool:
    labelled, toxic = test.labelled.sum(), test.positive.sum()
    return bool(labelled >= _FEWEST_LABELS and MIN_ROWS <= toxic <= labelled - MIN_ROWS)


def _without_labels(rows: Examples) -> Examples:
    others = None if rows.other_labels is None else rows.other_labels * np.nan
    return dataclasses.replace(rows, label=rows.label * np.nan, other_labels=others)


_ENOUGH_QUOTES, _POOL = 150, 500
_HOPELESS = 10_000  # A search that has found nothing in so many comments stops.
_ENOUGH_TRIED = 4000  # So does one that has scored so many sentences, since they may be paid for.
_NEAR = -1.0  # A comment this close below the threshold, in logits, may hold an abusive sentence.


def find_test_quotes(
    splits: Splits, margin: Callable[..., np.ndarray], templates: Templates
) -> tuple[list[str], Splits]:
    """Finds the abusive sentences that a fix is tested on, and keeps them out of its training.

    The test rows are searched first, and then the training rows, until there are enough. Searched
    rows are not trained on. Half of the training rows are never searched, so that training keeps
    its share of rare abuse.

    `margin` takes texts and any title of a progress bar, and returns the old model's logits less
    the logit of its threshold.

    Returns:
        The sentences, and the splits without the training rows that were searched.
    """

    def quotes_in(rows: Examples) -> dict[str, None]:
        texts = rows.text[rows.positive | ~rows.labelled]
        near = margin(texts, "Looking for abuse to test on") > _NEAR
        return dict.fromkeys(find_quotes(texts[near], of_sentences, templates))

    def of_sentences(sentences: list[str]) -> np.ndarray:
        tried.update(sentences)
        return margin(sentences)

    tried: set[str] = set()
    train, quotes, searched = splits.train, quotes_in(splits.test), 0
    order, half = _giving_up_order(train), len(train) // 2
    while len(quotes) < _ENOUGH_QUOTES and searched < half and len(tried) < _ENOUGH_TRIED:
        if not quotes and searched >= _HOPELESS:
            break
        pool = order[searched : min(searched + _POOL, half)]
        quotes |= quotes_in(train[np.sort(pool)])
        searched += len(pool)
    return list(quotes), dataclasses.replace(splits, train=train[np.sort(order[searched:])])


def most_searched(splits: Splits) -> tuple[int, int]:
    """Returns the most sentences that `find_test_quotes` scores, and its most calls of `margin`."""
    pools = 2 + len(splits.train) // 2 // _POOL
    return min(_ENOUGH_TRIED + 2 * WRITING.sentences, pools * 2 * WRITING.sentences), 3 * pools


def _giving_up_order(train: Examples) -> np.ndarray:
    """Returns the random order in which training rows are given up for testing."""
    return np.argsort(hash_draws(train.text, "quotes"), kind="stable")


# A review may add this much scoring, in bytes: about a minute for BERT-base on two cores. A comment
# costs a little more than its length, and no model reads all of a long one.
_REVIEW_BYTES, _OVERHEAD, _LONGEST = 750_000, 40, 2000
_MOST_SPARE = 30_000


def choose_for_review(
    splits: Splits, searched: int, trained_on: int, templates: Templates
) -> tuple[pd.DataFrame, pd.DataFrame, Splits]:
    """Chooses the unlabelled comments on which a review compares the old and the new model.

    Both models score the test and validation rows in any case. A random block of training rows is
    set aside too, beginning with those that were `searched` for abuse, which the old model has
    scored. Every comment in it that names a group is chosen, and as many others as there is time
    for. Training keeps half of its rows, and no fewer than are `trained_on`.

    Returns:
        The `text` of each comment and the `weight` that undoes this favour, the comments' groups,
        and the splits without the block.
    """
    train, order = splits.train, _giving_up_order(splits.train)
    most = max(searched, min(len(train) // 2, len(train) - trained_on, _MOST_SPARE))
    spare = order[:most][(free := ~train.labelled[order[:most]])]
    parts = [*(own[~own.labelled] for own in (splits.test, splits.validation)), train[spare]]
    found = [with_identities(part, templates).members for part in parts]
    members = pd.concat([own.astype(float) for own in found], ignore_index=True) == 1
    texts = np.array([text for part in parts for text in part.text], object)
    passes = np.r_[np.zeros(len(texts) - len(spare)), 1 + (np.flatnonzero(free) >= searched)]
    cost = passes * (sizes_of(texts).clip(max=_LONGEST) + _OVERHEAD)
    named = members.to_numpy().any(axis=1)
    block = np.cumsum(cost * named) <= _REVIEW_BYTES
    left = _REVIEW_BYTES - cost[block & named].sum()
    chosen = block & (named | (np.cumsum(cost * ~named) <= left))
    weight = np.where(named, 1, (block & ~named).sum() / max((chosen & ~named).sum(), 1))
    kept = np.setdiff1d(order[searched:], spare[block[len(texts) - len(spare) :]])
    return (
        pd.DataFrame({"text": texts, "weight": weight})[chosen].reset_index(drop=True),
        members[chosen].reset_index(drop=True),
        dataclasses.replace(splits, train=train[kept]),
    )
