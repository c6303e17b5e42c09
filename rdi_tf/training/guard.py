"""Chooses how much of a fine-tuning to keep, on validation data, under a budget for accuracy.

Tells whether a candidate harms any group on validation data.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import keras
import numpy as np
import pandas as pd
import tqdm

from rdi_tf.counterfactuals.swaps import with_identities
from rdi_tf.counterfactuals.templates import Templates, load_templates
from rdi_tf.data.examples import Examples
from rdi_tf.defaults import ACCURACY_BUDGET, RECALL
from rdi_tf.errors import InputError
from rdi_tf.evaluation.choice import Choice
from rdi_tf.evaluation.intervals import exact_auc, resamples_of, threshold_at_recall
from rdi_tf.evaluation.metrics import measure
from rdi_tf.evaluation.results import Measurement, metrics_table
from rdi_tf.evaluation.robustness import SwapProbe
from rdi_tf.evaluation.slices import ALL, slices
from rdi_tf.models.scorer import Scorer

STRENGTHS = (1.0, 0.8, 0.6, 0.4)
# If no strength passes with the embeddings tied in full, they too go part of the way.
_LOOSER = (0.5, 0.25)
_ON_THE_CURVE = ("mean_subgroup_auc", "worst_group_accuracy", "false_positive_rate_spread")
_NEGLIGIBLE = 0.005  # Keeps a fault that is next to nothing from ruling a ratio.
_MOST_ROWS, _MOST_SWAPS, _FRAME_GROUPS = 5000, 400, 100


# By label. The main one is called "".
Measured = dict[str, list[Measurement]]


def guard(
    model: keras.Model,
    base: Sequence[np.ndarray],
    validation: Examples,
    *,
    budget: float = ACCURACY_BUDGET,
    tied: Sequence[np.ndarray] | None = None,
    checkpoints: Mapping[int, Sequence[np.ndarray]] | None = None,
    strengths: Sequence[float] = STRENGTHS,
    templates: Templates | None = None,
    protect_groups: bool = False,
    recall: float = RECALL,
    whole_curve: bool = True,
    base_scores: np.ndarray | None = None,
    seed: int = 0,
    progress: bool = False,
) -> Choice:
    """Leaves `model` with the strongest weights that pass, or with those of `base` if none does.

    A candidate at strength s has the weights `base + s * (checkpoint - base)`. It passes if its AUC
    is within `budget` of the base's, and it is the more robust of the two. Of equal strengths, the
    later checkpoint wins.

    Args:
        model: Fine-tuned, from strings to one logit.
        base: Its `get_weights()` from before.
        validation: Comments that it was not trained on. Up to 5,000 are used.
        budget: The AUC that it may lose. Below 0, it must gain that much.
        tied: Its weights just after `tie_embeddings`. Strength then scales only the training that
            followed, since tying buys robustness more cheaply. It is loosened as a last resort.
        checkpoints: Its weights by step. Default: those that it has now, as step 1.
        strengths: Each above 0.
        templates: Supplies swaps, and frames with `reserved: validation`. Without such frames,
            robustness is judged on swaps alone. Default: the built-in set.
        protect_groups: A candidate must also hold each group's AUC, their mean and the worst
            group's accuracy, allowing for noise, and pass the default gate, for every label of
            `validation`. `debias` asks for this.
        recall: At which each candidate's threshold is set, for the rates.
        whole_curve: False stops at the first that passes, which is the same choice.
        base_scores: The base's probabilities of `validation`, if you have them: `[n]`, or a column
            for each label.
        seed: Of the swaps and the frames.
        progress: Show a progress bar.
    """
    validation.check_both_classes()
    if [np.shape(weight) for weight in base] != [tuple(w.shape) for w in model.weights]:
        raise InputError("`base` must be this model's own `get_weights()`, from before training.")
    if not (np.isfinite(budget) and strengths and min(strengths) > 0):
        raise InputError(f"`budget` must be a number, and `strengths` above 0; got {strengths}.")
    checkpoints = checkpoints or {1: model.get_weights()}
    if base_scores is not None and len(base_scores) != len(validation):
        raise InputError(f"`base_scores` must have {len(validation)} rows, one a comment.")
    measure = _Validation(model, validation, templates or load_templates(), recall, seed)
    last = max(checkpoints)
    tried = sorted(((1.0, s, step) for s in strengths for step in checkpoints), reverse=True)
    tried += [(share, min(share, *strengths), last) for share in (_LOOSER if tied else ())]

    def mixed(tying: float, strength: float, step: int) -> list[np.ndarray]:
        return [
            (b + (1 - tying) * (a - b) + strength * (c - b)).astype(a.dtype)
            for a, b, c in zip(base, tied or base, checkpoints[step], strict=True)
        ]

    before, base_metrics, kept_scores = measure(base, base_scores)
    rows: list[dict[str, Any]] = [{"strength": 0.0, "tying": 0.0, "step": 0, **before}]
    chosen = None
    for tying, strength, step in tqdm.tqdm(tried, "Choosing a strength", disable=not progress):
        # An earlier checkpoint is tried in full. Weakened, it is much like a weaker last one.
        if (step != last and strength < max(strengths)) or (chosen and not whole_curve):
            continue
        after, metrics, scores = measure(mixed(tying, strength, step))
        fault = ""
        if not after["auc"] >= before["auc"] - budget:
            fault = f"AUC changes by {after['auc'] - before['auc']:+.4f}"
        elif not _more_robust(after, before):
            fault = "it is no more robust than the base"
        elif protect_groups:
            fault = harm(base_metrics, metrics, budget)
        row = {"strength": strength, "tying": tying if tied else 0.0, "step": step, **after}
        rows.append(row | {"passes": not fault, "chosen": not (fault or chosen), "fault": fault})
        if not (fault or chosen):
            chosen, kept_scores = (tying, strength, step), scores
    rows[0] |= {"passes": False, "chosen": not chosen, "fault": ""}
    model.set_weights(mixed(*chosen) if chosen else base)
    curve = pd.DataFrame(rows).astype({"passes": bool, "chosen": bool})
    whole = kept_scores if len(kept_scores) == len(validation) else None
    return Choice(budget, curve.assign(frames="validation"), scores=whole)


def _more_robust(after: Mapping[str, float], before: Mapping[str, float]) -> bool:
    """Whether the swap gap and the error on frames shrink, taken together. True if unmeasured."""
    faults = np.array([[side["swap_gap"], 1 - side["template_auc"]] for side in (after, before)])
    known = faults[:, ~np.isnan(faults[1])] + _NEGLIGIBLE
    return not known.size or bool(np.mean(known[0] / known[1]) < 1)


class _Validation:
    """Puts the same comments, swaps and validation frames to each set of weights."""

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
        self._groups = GroupCheck(self._rows, recall, seed)
        self._swaps = SwapProbe(self._rows, templates, False, seed, _MOST_SWAPS)
        groups = _FRAME_GROUPS if templates.has_validation else 0
        self._frames = templates.sample(groups, reserved="validation", seed=seed)

    def __call__(
        self, weights: Sequence[np.ndarray], given: np.ndarray | None = None
    ) -> tuple[dict[str, float], Measured, np.ndarray]:
        """The figures of the curve, every metric on the real rows, and their `[n, k]` scores.

        Scores that are `given`, for every validation row, are not computed again.
        """
        self._model.set_weights(weights)
        if given is None:
            scores = self._scorer.label_scores(self._rows.text)
        else:
            scores = np.reshape(given, (len(given), -1))[self._sample]
        real = scores[:, 0]
        metrics = self._groups.measure(scores) if np.isfinite(scores).all() else {}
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


# A loss this small passes however sure it is: in one group's AUC, or in the worst group's accuracy.
_TOLERATED = 0.01


class GroupCheck:
    """Measures each set of scores on the same resamples, at its own thresholds for `recall`."""

    def __init__(self, rows: Examples, recall: float, seed: int) -> None:
        self._recall, self._seed = recall, seed
        self._labels = {"": rows} | {name: rows.for_label(name) for name in rows.label_names[1:]}

    def measure(self, scores: np.ndarray) -> Measured:
        """The metrics of a report, for each label that has both classes, from `[n, k]` scores."""
        found = {}
        for (name, all_rows), column in zip(self._labels.items(), scores.T, strict=False):
            rows, own = all_rows[all_rows.labelled], column[all_rows.labelled]
            if rows.positive.any() and not rows.positive.all():
                threshold = threshold_at_recall(own, rows.positive, self._recall)
                parts = list(slices(rows.members, rows.intent, []))
                resamples = resamples_of(len(rows), self._seed)
                found[name] = measure(own, rows.positive, threshold, parts, resamples)
        return found


def harm(before: Measured, after: Measured, budget: float) -> str:
    """The first harm that `after` does, in words; empty if there is none."""
    for label, old in before.items():
        new = after[label]
        if fault := _loss_beyond_noise(old, new, budget, overall=bool(label)) or _gate_failure(
            old, new
        ):
            return f"for the label {label}, {fault}" if label else fault
    return ""


def _loss_beyond_noise(
    before: list[Measurement], after: list[Measurement], budget: float, overall: bool
) -> str:
    """A loss counts if it is above its limit, and above one standard error of the paired change."""
    for old, new in zip(before, after, strict=True):
        if old.metric == "auc" and old.identity != ALL:
            name, limit = f"the AUC of {old.identity}", max(_TOLERATED, budget)
        elif old.metric == "auc" and overall:  # The main label's has a budget of its own.
            name, limit = "AUC", budget
        elif old.metric == "mean_subgroup_auc":
            name, limit = "mean subgroup AUC", budget
        elif old.metric == "worst_group_accuracy":
            name, limit = "worst-group accuracy", max(_TOLERATED, budget)
        else:
            continue
        loss = old.draws - new.draws
        if old.known and loss[0] > max(limit, float(np.nanstd(loss[1:]))):
            return f"{name} falls from {old.draws[0]:.3f} to {new.draws[0]:.3f}"
    return ""


def _gate_failure(before: list[Measurement], after: list[Measurement]) -> str:
    """Slices that are too small for the default gate to judge are passed over."""
    from rdi_tf.evaluation.gate_config import read_gate_config, validate

    table = metrics_table({"base": before, "candidate": after})
    failures, _ = validate(table, "base", "candidate", read_gate_config(None))
    for failure in failures:
        if failure.measured:
            return f"the default gate fails, at {failure.where}: {failure.cause}"
    return ""
