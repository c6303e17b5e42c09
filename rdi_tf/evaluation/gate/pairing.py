"""Pairs each limit with the slices that it holds, and finds the figures to judge it on."""

import functools
import math
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from rdi_tf.evaluation import catalog
from rdi_tf.evaluation.catalog import MISSES, RECALL, Name
from rdi_tf.evaluation.gate.case import Case
from rdi_tf.evaluation.gate.decision import FAIL, Check
from rdi_tf.evaluation.gate.limits import ROWS, Limit, Rules, SliceSpec, renamed
from rdi_tf.evaluation.results import ALL, is_intersection

# The share of its caught abuse that an over-flagged group may lose, on top of a limit on misses.
ALLOWANCE = 0.1


def cases_of(label: str, table: pd.DataFrame, rules: Rules) -> tuple[list["Case"], list[Check]]:
    """Pairs each limit with each slice. Also returns a failure for each spec with no slice."""
    specs = [*rules.slices, *(limit.only for limit in rules.limits if limit.only is not None)]
    cases, unmet = [], {tuple(spec.items()): spec for spec in specs}
    rows: dict[Any, Any] = {(r.identity, r.intent, r.metric): r for r in table.itertuples()}
    real = table.assign(both=is_intersection(table["identity"]))
    real = real[real["metric"].isin(["accuracy", catalog.FLAGS])]
    for real_row in real.drop_duplicates(["identity", "intent"]).itertuples():
        named: dict[str, Any] = {"identity": real_row.identity, "intent": real_row.intent}
        part = {name: value for name, value in named.items() if value != ALL}
        rows[*named.values(), ROWS] = _counted(real_row)
        met = [spec for spec in specs if _matches(spec, part)]
        met = [spec for spec in met if not real_row.both or spec["identity"] is not None]
        if not met:
            continue
        unmet = {key: spec for key, spec in unmet.items() if spec not in met}
        required = any(None not in spec.values() for spec in met)
        tightest: dict[Any, Limit] = {}
        for limit in rules.limits:
            if limit.only is None or _matches(limit.only, part):
                kind = limit.metric, limit.kind, limit.at_most, limit.noise
                both = (limit, tightest.get(kind, limit))
                tightest[kind] = (min if limit.at_most else max)(both, key=lambda one: one.bound)
        of_slice = functools.partial(_row, rows, named["identity"], named["intent"])
        of_all = functools.partial(_row, rows, ALL, ALL)
        for limit in tightest.values():
            slack, points = 0.0, 0.0
            if limit.base == (MISSES if limit.at_most else RECALL) and limit.kind != "value":
                slack = _slack(limit.metric, of_slice, of_all)
                if sibling := tightest.get((limit.row_metric, "absolute", True, limit.noise)):
                    points = sibling.bound * (limit.base == RECALL)
            figures = of_slice(limit.metric), of_all(limit.metric)
            cases.append(Case(label, part, limit, *figures, required, slack, points))
    wanted = ({name: value or "*" for name, value in spec.items()} for spec in unmet.values())
    cause = "missing: the data has no such slice"
    return cases, [Check(label, part, None, FAIL, cause) for part in wanted]


def _row(rows: Mapping[Any, Any], identity: str, intent: str, metric: str) -> Any:
    """Finds a row of the comparison, or None. That of recall is the misses' turned around."""
    if Name.of(metric).base != RECALL:
        return rows.get((identity, intent, metric))
    if (row := rows.get((identity, intent, renamed(metric, MISSES)))) is None:
        return None
    turned = {"change": -row.change, "low": -row.high, "high": -row.low}
    for side in ("before", "after"):
        value, low, high = (getattr(row, side + end) for end in ("", "_low", "_high"))
        turned |= {side: 1 - value, f"{side}_low": 1 - high, f"{side}_high": 1 - low}
    return row._replace(**turned)


def _slack(metric: str, of_slice: Callable[[str], Any], of_all: Callable[[str], Any]) -> float:
    """Returns how far a group's misses may rise as the cost of removing a bias against it.

    A biased model flags more of a group's abuse along with more of its harmless comments. If those
    were clearly flagged more than all comments are, and are now clearly flagged less than before,
    the misses may rise towards everyone else's, by up to `ALLOWANCE` of what was caught.
    """
    names = renamed(metric, MISSES), renamed(metric, catalog.FALSE_FLAGS)
    misses, flags, all_misses, all_flags = found = [
        of(name) for of in (of_slice, of_all) for name in names
    ]
    if None in found or misses.n >= all_misses.n:
        return 0.0
    others = min(
        (all_misses.n * whole - misses.n * own) / (all_misses.n - misses.n)
        for whole, own in ((all_misses.before, misses.before), (all_misses.after, misses.after))
    )
    if flags.before_low > all_flags.before_high and flags.high < 0 and others > misses.before:
        return float(min(others - misses.before, ALLOWANCE * (1 - misses.before)))
    return 0.0


def _counted(row: Any) -> Any:
    """Turns a slice's row of the comparison into one whose figure is its number of rows."""
    unknown = [name for name in row._fields if name.endswith(("low", "high"))]
    return row._replace(before=row.n, after=row.n, change=0, **dict.fromkeys(unknown, math.nan))


def _matches(spec: SliceSpec, part: Mapping[str, str]) -> bool:
    return set(spec) == set(part) and all(spec[name] in (None, part[name]) for name in spec)
