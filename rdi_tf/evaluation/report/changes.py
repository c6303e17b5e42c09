"""Picks the gains and costs among the rows of a comparison, and puts each into words.

Every sentence says what the new model does more or less of, so none needs "better" or "worse".
"""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from rdi_tf.defaults import MIN_ROWS
from rdi_tf.evaluation import catalog
from rdi_tf.evaluation.catalog import FALSE_FLAGS, FLAGS, MISSES, Name
from rdi_tf.evaluation.compare import BETTER, LEVEL, WORSE
from rdi_tf.evaluation.metrics import SUMMARIES
from rdi_tf.evaluation.report.words import about, percents
from rdi_tf.evaluation.results import ALL, contains, is_intersection

_MOST_LINES, _MOST_NAMED = 4, 6
# A rise of this much, in this many rows, is told even if the group is too small to prove it.
_ALARMING, _ALARMING_ROWS = 0.25, 3
# What a model does when a rate rises. Changes are told in this order.
_DOES = {
    MISSES: "misses more toxic comments{}",
    FALSE_FLAGS: "wrongly flags more harmless comments{}",
    "account_flagged": "wrongly flags more test sentences in which a victim describes abuse",
    "hatecheck_counter_flagged": "wrongly flags more HateCheck sentences that condemn hate",
    "hatecheck_identity_flagged": "wrongly flags more harmless HateCheck sentences on an identity",
    "template_identity_flagged": "wrongly flags more harmless test sentences on an identity",
    "swap_flip_rate": "changes more verdicts{} when only the identity is swapped",
    "template_counter_flagged": "wrongly flags more test sentences that condemn hate",
    "hatecheck_negation_flagged": "wrongly flags more HateCheck sentences that deny hate",
    "template_negation_flagged": "wrongly flags more test sentences that deny hate",
    "hatecheck_hate_caught": "catches more hateful HateCheck sentences",
    "template_hate_caught": "catches more hateful test sentences",
    "abuse_caught": "catches more plainly abusive test sentences",
    catalog.DISGUISES: "catches more abusive test sentences in disguise",
    catalog.REFUSALS: "refuses to score more comments{}",
    FLAGS: "flags more comments{}",
}
# These are told for all rows together, and not for each group.
_OVERALL = {
    "identity_false_negative_rate": "misses more toxic comments that name a group",
    "identity_false_positive_rate": "wrongly flags more harmless comments that name a group",
    "reserved_swap_flip_rate": "changes more verdicts when an unfamiliar identity is swapped in",
    "accuracy": "gets more verdicts{} right",
}
# These compare two models in themselves.
_OF_LABELS = {
    catalog.FLAGS_LOST: "drops flags that the old model raised on another label",
    catalog.OTHER_LABELS: "changes verdicts on the model's other labels",
}


class Told(NamedTuple):
    """Rows of a comparison: clear `costs`, rises in errors that could be chance, and `gains`."""

    costs: list[Any]
    doubts: list[Any]
    gains: list[Any]


def told(table: pd.DataFrame) -> Told:
    """Picks the rows to tell, with the largest changes in errors first.

    A slice by intent or by two identities is a cost only if it moved twice as far as any wider one.
    """
    order = {name: place for place, name in enumerate([*_DOES, *_OF_LABELS, "auc"])}
    table = table.assign(base=[Name.of(name).base for name in table["metric"]])
    table = table.assign(narrow=(table["intent"] != ALL) | is_intersection(table["identity"]))
    table = table.assign(error=table["base"].isin([FALSE_FLAGS, MISSES]))
    rows: list[Any] = [r for r in table.itertuples() if r.base in order or r.identity == ALL]
    rows.sort(key=lambda r: (r.identity != ALL, order.get(r.base, len(order))))
    rows.sort(key=lambda r: ("@" in r.metric, -abs(r.change) if r.error and r.significant else 0))
    wide = [row for row in rows if not row.narrow]
    costs = [r for r in wide if r.outcome == WORSE]
    narrow = [r for r in rows if r.narrow and r.error and r.outcome == WORSE]
    costs += [r for r in narrow if not any(_explains(wider, r) for wider in costs + narrow)]
    rises = [r for r in wide if r.error and r.change > 0 and r not in costs]
    doubts = [
        r for r in rises if r.p < LEVEL or r.change >= max(_ALARMING, (_ALARMING_ROWS - 0.5) / r.n)
    ]
    gains = [row for row in wide if row.outcome == BETTER and row.base not in SUMMARIES]
    return Told(costs, sorted(doubts, key=lambda r: -r.change), gains)


def _explains(whole: Any, part: Any) -> bool:
    alike = (whole.label, whole.metric) == (part.label, part.metric)
    return bool(alike and contains(whole, part) and whole.change > part.change / 2)


def does(row: Any, groups: Collection[str] = ()) -> str:
    """Says what the new model does differently, as in "misses more toxic comments about Muslims".

    Any `groups` take the place of the row's own.
    """
    name, group = Name.of(row.metric), f" {about(*groups or [row.identity])}".rstrip()
    group = group or " overall" * (name.base in (FALSE_FLAGS, MISSES) and row.intent == ALL)
    metric, rose = catalog.metric(name.base), row.change > 0
    if said := (_DOES | _OVERALL | _OF_LABELS).get(name.base):
        said = (said if rose else said.replace(" more ", " fewer ")).format(group)
    elif name.base == "auc":
        said = f"is {'better' if rose else 'worse'} at ranking toxic above harmless comments{group}"
    else:
        good = rose == (metric.best == catalog.HIGHER)
        said = f"does {'better' if good else 'worse'} on “{metric.title}”{group}"
    within = [name.kind.replace("_", " "), row.label and f"label {row.label}"]
    within += [row.intent * (row.intent != ALL), name.cut and f"threshold {name.cut}"]
    return said + "".join(f" ({one})" for one in within if one)


def is_rate(metric: str) -> bool:
    """Whether a metric is told as a percentage."""
    return metric in _DOES or metric in _OVERALL


def stated(row: Any, wordings: Mapping[str, str] | None = None) -> str:
    """Adds the figures to what `does` says, and to a disguise its wording, if that is given."""
    name, way = Name.of(row.metric), "up" if row.change > 0 else "down"
    if pd.isna(row.before + row.after):
        size, *ends = (math.copysign(100, row.change) * x for x in (row.change, row.low, row.high))
        if row.n < MIN_ROWS:
            return f"{does(row)}: {way} {size:.0f} points, on only {row.n} comments"
        return f"{does(row)}: {way} {size:.1f} points ({min(ends):.1f} to {max(ends):.1f})"
    if name.base in catalog.OF_OTHER_LABELS:
        return f"{does(row)}: {round(row.after * row.n):,} of {row.n:,}"
    if not is_rate(name.base):
        return f"{does(row)}: {row.after:.3f}, {way} from {row.before:.3f}"
    after, before = percents(row.after, row.before)
    said = f"{does(row)}: {after} of them, {way} from {before}"
    wording = (wordings or {}).get(name.kind) if name.base == catalog.DISGUISES else None
    return f"{said}, when worded as “{wording.replace('{quote}', '[abuse]')}”" if wording else said


def clauses(rows: Sequence[Any], most: int = _MOST_NAMED) -> str:
    """Lists the rows without figures. Each kind of change is said once, with all of its groups."""
    kinds: dict[tuple[str, bool], list[Any]] = {}
    for row in rows:
        kinds.setdefault((does(row, [ALL]), row.identity == ALL), []).append(row)
    said = [does(own[0], [row.identity for row in own]) for own in kinds.values()]
    rest = len(said) - most
    more = [f"differs in {rest} more way{'s' * (rest > 1)}"] if rest > 0 else []
    return "; it ".join([*said[:most], *more])


def sentences(rows: Sequence[Any], wordings: Mapping[str, str] | None = None) -> list[str]:
    """States the first few rows with their figures, and the rest in one sentence."""
    shown = len(rows) if len(rows) <= _MOST_LINES else _MOST_LINES - 1
    rest = [f"Also, it {clauses(rows[shown:])}."] if rows[shown:] else []
    return [f"It {stated(row, wordings)}." for row in rows[:shown]] + rest
