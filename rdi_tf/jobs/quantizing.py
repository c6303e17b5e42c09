"""Gates a quantised ONNX export against the full one, on comments with labels or without."""

import dataclasses
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.special

from rdi_tf.counterfactuals.swaps import with_identities
from rdi_tf.data.comments import as_rows
from rdi_tf.data.sampling import sample_rows
from rdi_tf.errors import InputError
from rdi_tf.evaluation.gate import FAIL, SKIPPED, Limit, refuse_unread
from rdi_tf.evaluation.gate_config import rules_in
from rdi_tf.evaluation.intervals import logit, same_share_shift
from rdi_tf.evaluation.measure import measure
from rdi_tf.evaluation.report.page import render
from rdi_tf.evaluation.results import ALL, by_label, is_intersection
from rdi_tf.jobs.settings import ExportSettings
from rdi_tf.scoring.onnx import FACTS, OnnxScorer, export_facts
from rdi_tf.storage.folders import write_json

_DEFAULT = Path(__file__).parents[1] / "evaluation/configs/quantization.pbtxt"
# The share of comments whose verdict changes, and the share of the full model's flags that go.
_CHANGED, _LOST = "verdicts_changed", "flags_lost"
_SHOWN = ("auc", "false_positive_rate", "false_negative_rate", "swap_gap")
_MOST_ROWS = 20_000
# A slice whose limit allows fewer changes than this is too small to pass, and fails only if chance
# would give as many less often than that.
_FEWEST_ALLOWED, _CHANCE = 3, 0.01


@dataclasses.dataclass(frozen=True)
class Compared:
    """Whether the small model `passed`, a `report` in Markdown, and the figures of both models."""

    passed: bool
    report: str
    metrics: pd.DataFrame


class QuantizationGate:
    """Reads `--test` and `--config` at once, so that a bad one is refused before any conversion."""

    def __init__(self, settings: ExportSettings) -> None:
        test, self._templates = str(settings.test), settings.load_templates()
        self._rows = as_rows(test, self._templates.intents, **settings.reading)
        self.labelled = bool(self._rows.labelled.any())
        if self.labelled or not len(self._rows):
            self._rows.check_both_classes()
        refuse_unread(getattr(self._rows, "unread", ()))
        rules = rules_in(settings.config or _DEFAULT)
        self._limits = [limit for limit in rules.limits if limit.metric in (_CHANGED, _LOST)]
        others = [limit for limit in rules.limits if limit not in self._limits]
        self._rules = dataclasses.replace(rules, limits=others)
        if any(limit.kind != "value" or not limit.at_most for limit in self._limits):
            raise InputError(f"{settings.config}: {_CHANGED} and {_LOST} take an upper_bound only.")
        if settings.config and others and not self.labelled:
            raise InputError(
                f"{settings.config}: {test} has no labels, so only {_CHANGED} and {_LOST} can be "
                "checked. Add labels, or remove the other limits."
            )

    def compare(self, full: Path, small: Path) -> Compared:
        """Gives the folder `small` thresholds that flag as many comments, and then gates it.

        The two models are near copies, so their figures are held to the limits with no allowance.
        """
        rows = self._rows.distinct()
        rows = with_identities(rows[sample_rows(len(rows), _MOST_ROWS)], self._templates)
        scorers = {folder.name: OnnxScorer(folder) for folder in (full, small)}
        old, new = (logit(scorer.label_scores(rows.text)) for scorer in scorers.values())
        flags = _match_thresholds(full, small, old, new)
        shares = pd.DataFrame(_shares(flags, rows.members)).assign(model=small.name, intent=ALL)
        found = [one for limit in self._limits for one in self._objections(limit, shares)]
        metrics, notes = shares[shares["label"] == ""].drop(columns=["label", "count"]), []
        changed = metrics[metrics["metric"] == _CHANGED].set_index("identity")
        table = {name: [f"{row.n:,}", f"{row.value:.2%}"] for name, row in changed.iterrows()}
        if self.labelled:
            facts = {folder.name: export_facts(folder) for folder in (full, small)}
            measured = measure(
                scorers,
                self._rows,
                thresholds={name: own["threshold"] for name, own in facts.items()},
                label_thresholds={name: own["label_thresholds"] for name, own in facts.items()},
                templates=self._templates,
            )
            metrics = measured.metrics
            table = {name: own + _errors(metrics, name, *scorers) for name, own in table.items()}
            if self._rules.limits:
                decision = measured.judged(self._rules, confidence=None, skip_small=True).decision
                assert decision is not None
                found += [(FAIL, check.where, check.cause) for check in decision.failures]
                found += [(SKIPPED, check.where, check.cause) for check in decision.having(SKIPPED)]
                notes = list(decision.notes)
        passed = all(outcome != FAIL for outcome, _, _ in found)
        too_small = sorted({where for outcome, where, _ in found if outcome == SKIPPED})
        parts = {"passed": passed, "labelled": self.labelled, "table": table, "notes": notes}
        report = render("jobs/quantization.md.jinja", found=found, small=too_small, **parts)
        return Compared(passed, report.strip(), metrics)

    def _objections(self, limit: Limit, shares: pd.DataFrame) -> Iterator[tuple[str, str, str]]:
        """Yields the outcome, the slice and the cause, wherever `limit` is broken or unchecked."""
        specs = self._rules.slices if limit.only is None else [limit.only]
        for spec in specs:
            if spec.keys() - {"identity"} or spec.get("identity") not in {None, *shares.identity}:
                yield FAIL, ", ".join(spec), f"missing: {limit.metric} has no such slice"
        row: Any
        for row in shares[shares["metric"] == limit.metric].itertuples():
            overall = row.identity == ALL
            wanted = [{}] if overall else [{"identity": None}, {"identity": row.identity}]
            if not any(spec in wanted for spec in specs):
                continue
            where = f"label={row.label}" if row.label else f"identity={row.identity}"
            where = "overall" if overall and not row.label else where
            enough = row.n * limit.bound >= _FEWEST_ALLOWED or (row.n and not limit.bound)
            unlikely = scipy.special.bdtrc(row.count - 1, row.n, min(limit.bound, 1)) < _CHANCE
            if row.value > limit.bound and (enough or unlikely):
                cause = f"{limit.metric} is {row.count:,} of {row.n:,}; its share must be {limit}"
                yield FAIL, where, cause
            elif not enough:  # With no labels, nothing else would speak for the small model.
                outcome = FAIL if where == "overall" and not self.labelled else SKIPPED
                yield outcome, where, f"too small: {limit.metric} has only {row.n:,} comments"


def _match_thresholds(
    full: Path, small: Path, old: np.ndarray, new: np.ndarray
) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Stores the small model's thresholds, and returns both models' flags by label.

    `old` and `new` are their `[n, labels]` logits. The main label goes by an empty name.
    """
    facts, flags = export_facts(full), {}
    labels, stored = list(facts["labels"]), facts["label_thresholds"]
    cuts = {}
    for column, label in enumerate(["", *labels[1:]]):
        before, after = old[:, column], new[:, column]
        cut = logit(stored.get(label, facts["threshold"]))
        matched = cut - same_share_shift(before, after, cut)
        cuts[label] = float(scipy.special.expit(matched))
        flags[label] = before > cut, after > matched
    moved = {label: cuts.get(label, cuts[""]) for label in labels}
    write_json(facts | {"threshold": cuts[""], "label_thresholds": moved}, small / FACTS)
    return flags


def _shares(
    flags: dict[str, tuple[np.ndarray, np.ndarray]], members: pd.DataFrame
) -> Iterator[dict[str, Any]]:
    """Yields both shares for each label on all comments, and for the main label on each group."""
    for label, (was, now) in flags.items():
        groups = {} if label else {name: own.to_numpy() for name, own in members.items()}
        for identity, rows in {ALL: np.ones_like(was), **groups}.items():
            for metric, among in ((_CHANGED, rows), (_LOST, rows & was)):
                count, n = int((was != now)[among].sum()), int(among.sum())
                named = {"label": label, "identity": identity, "metric": metric}
                if rows.any():
                    yield named | {"value": count / n if n else math.nan, "n": n, "count": count}


def _errors(metrics: pd.DataFrame, identity: Any, full: str, small: str) -> list[str]:
    """Returns one group's figures that need labels, each with its change from the full model."""
    main = next(iter(by_label(metrics).values()))
    main = main[(main["intent"] == ALL) & ~is_intersection(main["identity"])]
    values, cells = main.set_index(["identity", "metric", "model"])["value"], []
    for metric in _SHOWN:
        before, after = (values.get((identity, metric, name), math.nan) for name in (full, small))
        known = not math.isnan(after - before)
        cells.append(f"{after:.4f} ({after - before:+.4f})" if known else "not enough data")
    return cells
