"""Measures models side by side. `evaluate` also writes the evidence."""

import dataclasses
import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rdi_tf.counterfactuals.swaps import toxic_quotes, with_identities
from rdi_tf.counterfactuals.templates import Templates, load_templates
from rdi_tf.data.comments import as_rows
from rdi_tf.data.contrast import read_contrast
from rdi_tf.data.examples import UNCLEAR, Examples
from rdi_tf.data.table import key, quoted
from rdi_tf.defaults import RECALL
from rdi_tf.errors import InputError
from rdi_tf.evaluation.catalog import COUNTER
from rdi_tf.evaluation.choice import Choice
from rdi_tf.evaluation.evaluation import Evaluation, check_beam_options
from rdi_tf.evaluation.intervals import threshold_at_recall
from rdi_tf.evaluation.measuring import Measuring, Period, Tests, without_labels
from rdi_tf.evaluation.report.words import COMMENT, SENTENCE
from rdi_tf.evaluation.scores import Cuts, Thresholds, check_recall, stored
from rdi_tf.evaluation.sentences import as_comments, sentences_for_all
from rdi_tf.evaluation.suites import (
    FEWEST_QUOTES,
    DisguiseSearch,
    QuoteTests,
    Suite,
    read_hatecheck,
)
from rdi_tf.evaluation.text_evaluator import TEMPLATE_GROUPS
from rdi_tf.storage.resuming import resumable

_SWAPPED_SENTENCES, _PAID_GROUPS, _PAID_WORDINGS = 100, 50, 4
_NO_COMMENTS = (
    "No comments were given, so these are model-written sentences, the same for every identity. "
    "Rates on real comments will differ, by more than the intervals show."
)


def choose_threshold(scores: np.ndarray, validation: Any, recall: float = RECALL) -> float:
    """The threshold at which `scores` catch `recall` of the toxic comments of `validation`.

    Models are compared at equal recall, because one that merely scores everything lower would
    otherwise seem to have fewer false positives. `validation` is a path, a DataFrame, a dataset or
    what `read_comments` returned. Its rows with no label are passed over.
    """
    check_recall(recall)
    validation = as_rows(validation)
    scores = validation.align(scores, "`scores`")
    if np.shape(scores) != (len(validation),) or not np.isfinite(scores).all():
        raise InputError(f"`scores` must be {len(validation)} finite numbers, one a comment.")
    validation.check_both_classes()
    known = validation.labelled
    return threshold_at_recall(np.asarray(scores)[known], validation.positive[known], recall)


@resumable()
def measure(
    models: Mapping[str, Any],
    test: Any = None,
    *,
    thresholds: Thresholds | None = None,
    label_thresholds: Mapping[str, Mapping[str, float]] | None = None,
    recall: float | None = None,
    intent_classifier: Any = None,
    templates: Templates | None = None,
    hatecheck: str | os.PathLike[str] | Suite | None = None,
    contrast: Any = None,
    earlier: Any = None,
    earlier_scores: Mapping[str, Any] | None = None,
    quotes: Sequence[str] | None = None,
    most_swaps: int | None = None,
    intersections: bool = False,
    choice: Choice | None = None,
    notes: Sequence[str] = (),
    synthetic: bool = False,
    seed: int = 0,
    progress: bool = False,
) -> Evaluation:
    """Scores `test` and counterfactuals of it, and returns the tables. It writes nothing.

    Stored scores and functions are measured without importing TensorFlow.

    Args:
        models: By name: a Keras model from strings to a logit, a function from a list of strings to
            probabilities, or the probabilities of `test` themselves, which get no counterfactual
            tests. Those of several labels are a DataFrame with a column for each. The first model
            is the baseline, and the report's verdict is on the last.
        test: Comments that nothing was trained or tuned on: a path, a DataFrame, a dataset, or what
            `read_comments` returned. Errors are measured on the rows that have a label, and flag
            rates take their place if none has. With no comments, template sentences stand in.
        thresholds: By model name: the main label's threshold, a list of several with the main one
            first, or a mapping from labels to theirs. Default: the one stored with a Keras model.
        label_thresholds: By model name and then by label, the thresholds of a model's other
            outputs. An output that has none is judged at the first model's.
        recall: A model that has no threshold gets the one that gives this recall on `test`.
        intent_classifier: An `IntentClassifier`, to supply the intent of comments that have none.
        templates: Supplies the counterfactuals. Default: the built-in set.
        hatecheck: The path of HateCheck's `test_suite_cases.csv`. The report then gives speech
            flagged and hate caught on its sentences, in place of the templates' test frames.
        contrast: Your own pairs of sentences, as `read_contrast` takes them.
        earlier: The comments of an earlier period, to look for drift from at today's thresholds.
        earlier_scores: Their probabilities, by the name of each model that is stored scores.
        quotes: Real abusive sentences, for the tests of accounts and disguises. Default, if two
            models can be asked: the short toxic comments of `test`.
        most_swaps: A cap on the comments whose identity is swapped, to save time.
        intersections: Also slice by the commonest pairs of identities, as `a & b`.
        choice: What `guard` returned, for the report to show its trade-off curve.
        notes: Sentences for the report to show.
        synthetic: Marks the report as made from generated comments.
        seed: The seed of the counterfactuals and the bootstrap.
        progress: Show progress bars.
    """
    if not models:
        raise InputError("`models` is empty; pass {'base': model, ...}.")
    templates, notes, noun = templates or load_templates(), list(notes), COMMENT
    if hatecheck is not None:
        notes += _not_asked(models, "`hatecheck`", "HateCheck was")
    if contrast is not None:
        notes += _not_asked(models, "`contrast`", "Your pairs were")
    paid = any(getattr(model, "metered", False) for model in models.values())
    groups = _PAID_GROUPS if paid else TEMPLATE_GROUPS
    if test is None:
        if scores := _stored(models):
            raise InputError(f"{scores[0]!r} is stored scores, and there is no `test` for them.")
        test = as_comments(sentences_for_all(templates, seed), templates.intents)
        noun, groups, most_swaps = SENTENCE, 0, most_swaps or _SWAPPED_SENTENCES
        notes.append(_NO_COMMENTS)
        data = f"Tested on {len(test):,} model-written sentences."
    else:
        test = as_rows(test, templates.intents)
        notes.append(_where_identities_are_from(test))
        data = f"Tested on {test.summary}{', which were generated' if synthetic else ''}."
    if test.unread:
        notes.append(f"{quoted(test.unread)} may mark groups: see --identity-columns.")
    if not test.labelled.all() and len(set(test.positive[test.labelled])) == 1:
        test = without_labels(test)
        notes.append(
            "The comments that have a label all have the same, so it gives no error rates."
        )
    own: dict[str, Any] = {name: getattr(m, "stored_threshold", None) for name, m in models.items()}
    own = {name: cut for name, cut in own.items() if cut is not None and recall is None}
    cuts = Cuts({**own, **(thresholds or {})}, recall, label_thresholds or {})
    cuts.check(models, test)
    if test.labelled.any() or not len(test):
        test.check_both_classes()
    if not isinstance(hatecheck, Suite | None):
        hatecheck = read_hatecheck(hatecheck)
    if hatecheck is not None and "quotes" in templates.everyday.kept_flagged:
        hatecheck = hatecheck.without([COUNTER])
    contrast = None if contrast is None else read_contrast(contrast, split_column="")
    period = _earlier(earlier, earlier_scores or {}, models, test, templates)

    predicted = intent_classifier is not None and not all(test.intent)
    if intent_classifier is not None:
        intent = intent_classifier.intent_of(test, progress=progress)
        test = dataclasses.replace(test, intent=intent)
    if unclear := np.count_nonzero(test.intent == UNCLEAR):
        notes.append(
            f"The intent of {unclear:,} comments ({unclear / len(test):.0%}) is unclear, so they "
            "are in no slice by intent."
        )
    test = with_identities(test, templates)
    named = set(map(key, test.identities.columns))
    if absent := [group for group in templates.own_groups if key(group) not in named]:
        notes.append(f"No comment has a term of {quoted(absent)}, so that group has no rates.")
    suites: list[Suite | QuoteTests] = [] if hatecheck is None else [hatecheck]
    if quotes is None and len(models) - len(_stored(models)) > 1:
        quotes = toxic_quotes(test)
    quotes, everyday, search = list(dict.fromkeys(quotes or ())), templates.everyday, None
    if everyday.tests and len(quotes) >= FEWEST_QUOTES:
        suites.append(QuoteTests(everyday.tests, quotes))
    if everyday.disguises and len(quotes) >= FEWEST_QUOTES:
        most = _PAID_WORDINGS if paid else None
        search = DisguiseSearch({k: own[:most] for k, own in everyday.disguises.items()}, quotes)
    options: dict[str, Any] = {"suites": suites, "contrast": contrast, "groups": groups}
    options |= {"intersections": intersections, "most_swaps": most_swaps}
    tests = Tests(test, noun, templates, seed, options, period, search, predicted)
    return Measuring(models, tests, cuts, progress).evaluation(notes, data, choice, synthetic)


def evaluate(
    models: Mapping[str, Any],
    test: Any,
    out: str | os.PathLike[str],
    *,
    tfma: bool = True,
    beam_options: str | None = None,
    **options: Any,
) -> Evaluation:
    """Measures the models and writes the results.

    It is short for `measure(models, test, **options).save(out, tfma=, beam_options=)`.
    """
    check_beam_options(beam_options, tfma)
    return measure(models, test, **options).save(out, tfma=tfma, beam_options=beam_options)


def _stored(models: Mapping[str, Any]) -> list[str]:
    return [name for name, model in models.items() if not callable(model)]


def _not_asked(models: Mapping[str, Any], argument: str, subject: str) -> list[str]:
    """Says which models some sentences cannot be put to, and refuses if that is all of them."""
    names = _stored(models)
    if len(names) == len(models):
        raise InputError(f"{argument} needs a model to ask, and `models` has only scores.")
    return [f"{subject} not put to stored scores: {', '.join(names)}."] if names else []


def _earlier(
    rows: Any,
    scores: Mapping[str, Any],
    models: Mapping[str, Any],
    test: Examples,
    templates: Templates,
) -> Period | None:
    if rows is None:
        if scores:
            raise InputError("`earlier_scores` needs the comments that they are of, as `earlier`.")
        return None
    if set(scores) != set(_stored(models)):
        raise InputError(
            f"`earlier_scores` has {list(scores)}; it needs those of {_stored(models)}, the models "
            "that are stored scores."
        )
    rows = as_rows(rows, templates.intents)
    if rows.identities.columns.empty != test.identities.columns.empty:
        raise InputError(
            f"only one of {rows.source} and {test.source} has identity columns, so their groups "
            "cannot be compared."
        )
    checked = {name: stored(name, own, rows).main["test"] for name, own in scores.items()}
    return Period(with_identities(rows, templates), checked)


def _where_identities_are_from(test: Examples) -> str:
    if test.identities.columns.empty:
        return "The data has no identity columns, so identities were found by their terms."
    return f"Identities come from {test.identity_source}."


def label_thresholds(scores: np.ndarray, validation: Examples, recall: float) -> dict[str, float]:
    """Chooses a threshold for `recall` on each column of `scores`, if there are several labels.

    A label that no validation row has gets 0.5.
    """
    if len(validation.label_names) < 2:
        return {}
    cuts = {}
    for name, column in zip(validation.label_names, scores.T, strict=False):
        positive = validation.for_label(name).positive
        cuts[name] = threshold_at_recall(column, positive, recall) if positive.any() else 0.5
    return cuts
