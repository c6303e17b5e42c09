"""Chooses how much of a fine-tuning to keep, by putting candidates to a gate on validation data."""

from collections.abc import Mapping, Sequence
from typing import Any

import keras
import numpy as np
import pandas as pd
import tqdm

from rdi_tf.counterfactuals.swaps import toxic_quotes, with_identities
from rdi_tf.counterfactuals.templates import Templates, load_templates
from rdi_tf.data.comments import as_rows
from rdi_tf.data.examples import Examples
from rdi_tf.defaults import ACCURACY_BUDGET, RECALL
from rdi_tf.errors import InputError
from rdi_tf.evaluation.choice import Choice
from rdi_tf.evaluation.gate import Limit, Rules, decide
from rdi_tf.evaluation.gate_config import rules_in
from rdi_tf.evaluation.intervals import Z, exact_auc, resamples_of, threshold_at_recall
from rdi_tf.evaluation.metrics import measure
from rdi_tf.evaluation.results import ALL, COLUMNS, Measurement, metrics_table, slices
from rdi_tf.evaluation.robustness import SwapProbe
from rdi_tf.evaluation.suites import FEWEST_QUOTES, QuoteTests
from rdi_tf.models.loading import copy_of
from rdi_tf.models.scorer import Scorer

STRENGTHS = (1.0, 0.8, 0.7, 0.6, 0.4, 0.2)
_ON_THE_CURVE = ("mean_subgroup_auc", "worst_group_accuracy", "false_positive_rate_spread")
_NEGLIGIBLE = 0.005  # Keeps a fault that is next to nothing from ruling a ratio.
_TOLERATED = 0.01  # The loss that one group's AUC or the worst group's accuracy may always have.
_MOST_ROWS, _MOST_SWAPS, _MOST_QUOTES, _FRAME_GROUPS = 5000, 400, 120, 100

Weights = Sequence[np.ndarray]
# Each label's measurements. The main label is called "".
Measured = dict[str, list[Measurement]]


def guard(
    model: keras.Model,
    base: Weights,
    validation: Any,
    *,
    budget: float = ACCURACY_BUDGET,
    checkpoints: Mapping[int, Weights] | None = None,
    strengths: Sequence[float] = STRENGTHS,
    templates: Templates | None = None,
    protect_groups: bool = True,
    recall: float = RECALL,
    whole_curve: bool = True,
    base_scores: np.ndarray | None = None,
    seed: int = 0,
    progress: bool = False,
) -> Choice:
    """Leaves `model` with the strongest weights that pass, or with those of `base` if none does.

    A candidate at strength s has the weights `base + s * (checkpoint - base)`. It passes if its AUC
    is within `budget` of the base's, it is the more robust of the two, and it harms no group. Of
    equal strengths, the later checkpoint wins.

    Args:
        model: The fine-tuned model, from strings to one logit.
        base: Its `get_weights()` from before training.
        validation: Comments that it was not trained on. Up to 5,000 are used.
        budget: The AUC that it may lose. Below 0, it must gain that much.
        checkpoints: Its weights by step. Default: its present weights, as step 1.
        strengths: The strengths to try, each above 0.
        templates: Supplies swaps, and frames with `reserved: validation`. Without such frames,
            robustness is judged on swaps alone. Default: the built-in set.
        protect_groups: Whether a candidate must pass the default gate's limits, and hold each
            group's AUC, their mean and the worst group's accuracy, for every label.
        recall: The target recall for each candidate's threshold.
        whole_curve: False stops at the first candidate that passes, which is the same choice.
        base_scores: The base's probabilities of `validation`, if you have them: `[n]`, or a column
            for each label.
        seed: The seed of the swaps, frames and resamples.
        progress: Whether to show a progress bar.
    """
    templates = templates or load_templates()
    validation = as_rows(validation, templates.intents)
    validation.check_both_classes()
    if [np.shape(weight) for weight in base] != [tuple(w.shape) for w in model.weights]:
        raise InputError("`base` must be this model's own `get_weights()`, from before training.")
    if not (np.isfinite(budget) and strengths and min(strengths) > 0):
        raise InputError(f"`budget` must be a number, and `strengths` above 0; got {strengths}.")
    if base_scores is not None and len(base_scores) != len(validation):
        raise InputError(f"`base_scores` must have {len(validation)} rows, one a comment.")
    checkpoints = checkpoints or {1: model.get_weights()}
    # An earlier checkpoint is tried in full only. Weakened, it is much like a weaker last one.
    tried = {(s, max(checkpoints)) for s in strengths} | {(max(strengths), n) for n in checkpoints}
    examine = _Validation(model, validation, templates, recall, seed)

    before, base_metrics, kept_scores = examine(base, base_scores)
    rows: list[dict[str, Any]] = []
    chosen = None
    order = sorted(tried, reverse=True)
    for strength, step in tqdm.tqdm(order, "Choosing a strength", disable=not progress):
        if chosen and not whole_curve:
            break
        after, metrics, scores = examine(_between(base, checkpoints[step], strength))
        fault = ""
        if not after["auc"] >= before["auc"] - budget:
            fault = f"AUC changes by {after['auc'] - before['auc']:+.4f}"
        elif not _more_robust(after, before):
            fault = "it is no more robust than the base"
        elif protect_groups:
            fault = harm(base_metrics, metrics, budget)
        outcome = {"passes": not fault, "chosen": not (fault or chosen), "fault": fault}
        rows.append({"strength": strength, "step": step, **after, **outcome})
        if outcome["chosen"]:
            chosen, kept_scores = (checkpoints[step], strength), scores
    outcome = {"passes": False, "chosen": not chosen, "fault": ""}
    curve = pd.DataFrame([{"strength": 0.0, "step": 0, **before, **outcome}, *rows])
    model.set_weights(_between(base, *chosen) if chosen else base)
    whole = kept_scores if len(kept_scores) == len(validation) else None
    return Choice(budget, curve.assign(frames="validation"), scores=whole)


def dial(base: keras.Model, strongest: keras.Model, strength: float) -> keras.Model:
    """Returns a new model whose weights lie `strength` of the way from `base` to `strongest`.

    It is one model of the same size. Its scores differ, so choose its threshold anew.

    Args:
        base: The model that was fixed.
        strongest: That fix at full strength: `Debiased.strongest`, or a run's `strongest.keras`.
        strength: From 0, which is the base, to 1.

    Example:
        >>> base = rdi_tf.TextClassifier.from_preset(backbone)
        >>> fixed = rdi_tf.debias(base, train, validation, steps=2, guard=False)
        >>> half = rdi_tf.dial(base, fixed.strongest, 0.5)
        >>> half is fixed.strongest
        False
    """
    if not 0 <= strength <= 1:
        raise InputError(f"the strength is {strength}; it must be from 0 to 1.")
    if not isinstance(strongest, keras.Model):
        raise InputError(f"`strongest` is {strongest!r}; pass the fix at full strength.")
    start, end = base.get_weights(), strongest.get_weights()
    if [weight.shape for weight in start] != [weight.shape for weight in end]:
        raise InputError("`strongest` was not trained from `base`: their weights differ in shape.")
    model = copy_of(strongest)
    model.set_weights(_between(start, end, strength))
    return model


def _between(start: Weights, end: Weights, share: float) -> Weights:
    return [(a + share * (b - a)).astype(a.dtype) for a, b in zip(start, end, strict=True)]


def harm(before: Measured, after: Measured, budget: float) -> str:
    """Returns the first limit that `after` breaks, in words, or an empty string.

    The limits are the default gate's, and tighter ones on ranking that a loss breaks only if it
    also exceeds one standard error. Slices that are too small to judge are passed over.
    """
    usual, tolerated = rules_in(None), max(_TOLERATED, budget)
    tighter = [
        Limit(name, "absolute", False, -loss, only, noise=1)
        for name, loss, only in (
            ("auc", tolerated, {"identity": None}),
            ("mean_subgroup_auc", budget, {}),
            ("worst_group_accuracy", tolerated, {}),
        )
    ]
    for label, old in before.items():
        # The main label's AUC is held to the budget by `guard`, with no allowance for noise.
        overall = [Limit("auc", "absolute", False, -budget, {}, noise=1)] if label else []
        rules = Rules(usual.slices, [*overall, *tighter, *usual.limits])
        metrics = metrics_table({"base": old, "fix": after[label]})
        decision = decide(metrics, _changes(old, after[label]), "base", "fix", rules)
        if failure := next((check for check in decision.failures if check.measured), None):
            fault = f"{failure.where}: {failure.cause}"
            return f"for the label {label}, {fault}" if label else fault
    return ""


def _changes(before: list[Measurement], after: list[Measurement]) -> pd.DataFrame:
    """Tabulates each change with a normal interval from its paired bootstrap's standard error."""
    rows = []
    for old, new in zip(before, after, strict=True):
        if old.known and len(draws := new.draws - old.draws) > 1 and not new.proportion:
            arm = Z * float(np.nanstd(draws[1:]))
            figures = draws[0], draws[0] - arm, draws[0] + arm
            rows.append(("fix", new.identity, new.intent, new.metric, *figures, new.n))
    return pd.DataFrame(rows, columns=COLUMNS)


def measure_labels(rows: Examples, scores: np.ndarray, recall: float, seed: int) -> Measured:
    """Measures `[n, k]` scores for each label that has both classes, at its own threshold."""
    labels = {"": rows} | {name: rows.for_label(name) for name in rows.label_names[1:]}
    found = {}
    for (name, every), column in zip(labels.items(), scores.T, strict=False):
        known, own = every[every.labelled], column[every.labelled]
        if known.positive.any() and not known.positive.all():
            threshold = threshold_at_recall(own, known.positive, recall)
            parts = list(slices(known.members, known.intent, []))
            resamples = resamples_of(len(known), seed)
            found[name] = measure(own, known.positive, threshold, parts, resamples)
    return found


def _more_robust(after: Mapping[str, float], before: Mapping[str, float]) -> bool:
    """Whether the swap gap and the error on frames shrink, taken together. True if unmeasured."""
    faults = np.array([[side["swap_gap"], 1 - side["template_auc"]] for side in (after, before)])
    known = faults[:, ~np.isnan(faults[1])] + _NEGLIGIBLE
    return not known.size or bool(np.mean(known[0] / known[1]) < 1)


class _Validation:
    """Puts the same comments, swaps, validation frames and disguises to each set of weights."""

    def __init__(
        self,
        model: keras.Model,
        validation: Examples,
        templates: Templates,
        recall: float,
        seed: int,
    ) -> None:
        self._model, self._scorer = model, Scorer(model)
        # Up to half of the sample is positive, so that a rare label is not sampled away.
        order = np.random.default_rng(seed).permutation(np.flatnonzero(validation.labelled))
        rank = pd.Series(order).groupby(validation.positive[order]).cumcount().to_numpy()
        self._sample = np.sort(order[np.argsort(rank, kind="stable")[:_MOST_ROWS]])
        self._rows = with_identities(validation[self._sample], templates)
        self._recall, self._seed = recall, seed
        self._swaps = SwapProbe(self._rows, templates, False, seed, _MOST_SWAPS)
        groups = _FRAME_GROUPS if templates.has_validation else 0
        self._frames = templates.sample(groups, reserved="validation", seed=seed)
        quotes = toxic_quotes(self._rows)
        self._disguises = None
        if templates.everyday.validation and len(quotes) >= FEWEST_QUOTES:
            self._disguises = QuoteTests.of_disguises(
                templates.everyday.validation, quotes, _MOST_QUOTES
            )

    def __call__(
        self, weights: Sequence[np.ndarray], given: np.ndarray | None = None
    ) -> tuple[dict[str, float], Measured, np.ndarray]:
        """Returns the curve's figures, every metric that is gated, and the `[n, k]` scores.

        Scores that are `given`, for every validation row, are not computed again.
        """
        self._model.set_weights(weights)
        if given is None:
            scores = self._scorer.label_scores(self._rows.text)
        else:
            scores = np.reshape(given, (len(given), -1))[self._sample]
        real = scores[:, 0]
        metrics = {}
        if np.isfinite(scores).all():
            metrics = measure_labels(self._rows, scores, self._recall, self._seed)
            if self._disguises is not None and "" in metrics:
                threshold = threshold_at_recall(real, self._rows.positive, self._recall)
                disguised = self._scorer(self._disguises.text)
                metrics[""] += self._disguises.headlines(disguised, threshold, self._seed)
        overall = {m.metric: m.draws[0] for m in metrics.get("", []) if m.identity == ALL}
        moves = np.abs(self._scorer(self._swaps.texts) - real[self._swaps.rows])
        frames = self._scorer(self._frames["text"])
        figures = {
            "auc": exact_auc(real, self._rows.positive),
            **{name: overall.get(name, np.nan) for name in _ON_THE_CURVE},
            "swap_gap": pd.Series(moves).mean(),
            "template_auc": exact_auc(frames, self._frames["label"].to_numpy(bool)),
        }
        return figures, metrics, scores
