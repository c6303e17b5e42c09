"""Words the comparison of two models once, for the terminal, the page, Markdown and the card.

It needs only the stored verdict and tables, and quotes no comment.
"""

import dataclasses
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from rdi_tf.data.cells import printable
from rdi_tf.evaluation import catalog
from rdi_tf.evaluation.catalog import FALSE_FLAGS, FLAGS, MISSES, Name
from rdi_tf.evaluation.gate import CANNOT_TELL, FAIL, PASS, SKIPPED, Basis, Check, Decision
from rdi_tf.evaluation.report.changes import (
    OF_OTHER_LABELS,
    Told,
    clauses,
    sentences,
    stated,
    told,
)
from rdi_tf.evaluation.report.page import render
from rdi_tf.evaluation.report.words import about, listed, people, percents, title
from rdi_tf.evaluation.results import ALL, is_intersection

_MOST_CHECKS, _MOST_GROUPS = 6, 12
_KEPT = {"quotes": "quoted abuse", "reports": "reports of abuse", "reclaimed": "reclaimed words"}
EFFECTS = {
    "newly_missed": "Abuse newly missed",
    "newly_flagged": "Harmless newly flagged",
    "newly_caught": "Abuse newly caught",
    "cleared": "Harmless cleared",
}
_ERRORS = {
    MISSES: "toxic comments about them are missed",
    FALSE_FLAGS: "harmless comments about them are flagged",
}


@dataclasses.dataclass(frozen=True)
class NextStep:
    """A sentence, and the command or the line of Python that it leads to."""

    why: str
    command: str


_REVIEW = NextStep(
    "To confirm it on your own comments, have someone label review.csv, without first reading this "
    "report's comments or changed.csv. Then, with this report's folder as FOLDER:",
    "rdi-tf review FOLDER review.csv",
)


@dataclasses.dataclass(frozen=True)
class Reviewed:
    """What this many `labels` say of that many `comments`, and any `advice` on labelling more.

    `effects` has the columns identity, effect, value, low and high. An effect is one of `EFFECTS`,
    as a number of comments, or `share_lost`: the share of caught abuse that is newly missed.
    """

    effects: pd.DataFrame
    labels: int
    comments: int
    advice: str = ""


@dataclasses.dataclass(frozen=True)
class Answer:
    """A report's first screen.

    Attributes:
        headline: The verdict, or with no gate the main finding.
        tone: `bad`, `mixed`, `good` or `neutral`.
        sections: Sentences by their heading, which may be empty.
        who: Sentences on the groups that gain and lose.
        counts: The comments whose verdict changed, with a row for each group.
        caption: What `counts` counts.
        notes: Sentences on the thresholds, and on what was not checked.
        next_step: What the reader should do next.
    """

    headline: str
    tone: str
    sections: Mapping[str, Sequence[str]]
    who: Sequence[str] = ()
    counts: pd.DataFrame | None = None
    caption: str = ""
    notes: Sequence[str] = ()
    next_step: NextStep | None = None

    def __str__(self) -> str:
        """Lays it out for a terminal."""
        lines = [self.headline, *(f"  {line}" for line in self.who)]
        for heading, said in self.sections.items():
            lines += ["", f"{heading}:"] if heading else []
            lines += [f"  - {sentence}" for sentence in said]
        if self.counts is not None:
            lines += ["", self.caption, *self.counts.rename(printable).to_string().split("\n")]
        lines += ["", " ".join(self.notes)] if self.notes else []
        lines += ["", step.why, f"  {step.command}"] if (step := self.next_step) else []
        return "\n".join(map(printable, lines))

    @property
    def markdown(self) -> str:
        """The content of `report.md`."""
        return render("evaluation/report/templates/report.md.jinja", answer=self)


def compared(table: pd.DataFrame, old: str, new: str, basis: Basis) -> Answer:
    """Words a comparison that no gate has judged. It opens with the largest cost, if there is one."""
    found, labelled = told(table), "accuracy" in set(table["metric"])
    moved = table[table["significant"] & (table["metric"] == FLAGS) & (table["intent"] == ALL)]
    flags = sorted(moved.itertuples(), key=lambda row: -abs(row.change))
    leads = [
        (found.costs, "", "mixed" if found.gains else "bad"),
        (found.doubts, ", though that could be chance", "mixed"),
        (found.gains, "", "good" if labelled else "neutral"),
        (flags, "", "neutral"),
    ]
    said = ((f"Against {old}, {new} {stated(r[0])}{doubt}.", tone) for r, doubt, tone in leads if r)
    headline, tone = next(said, (f"No clear difference between {old} and {new}.", "neutral"))
    sections = _changes(found, basis, "Costs") | {"Flagged more or less often": sentences(flags)}
    groups = {"who": _who(_sides(found))} if labelled else _unlabelled(basis)
    return Answer(headline, tone, sections, **groups)


def answer(decision: Decision, table: pd.DataFrame, reviewed: Reviewed | None = None) -> Answer:
    """Words a gate's verdict on the comparison `table`. No loss is left out."""
    rows: dict[Any, Any] = {(r.label, r.identity, r.intent, r.metric): r for r in _rows(table)}
    listing = {
        "Why it failed": decision.having(FAIL),
        "Past a limit, though it could be chance": [c for c in decision.checks if c.within_chance],
        "Past a limit, and allowed because the group was flagged too often before": [
            check for check in decision.having(PASS) if check.stated_cost
        ],
    }
    past = [check for checks in listing.values() for check in checks]
    listing["Too close to a limit to tell"] = [
        c for c in decision.having(CANNOT_TELL) if c not in past and not is_small(c)
    ]
    basis, broken = decision.basis, [row for c in past if (row := _harm(c, rows))]
    found = told(table[(table["intent"] == ALL) & ~is_intersection(table["identity"])])
    listed_already = {_key(check) for checks in listing.values() for check in checks}
    costs, doubts = (
        [r for r in own if (r.label, r.identity, r.intent, r.metric) not in listed_already]
        for own in found[:2]
    )
    sections = {heading: _checks(checks, rows, basis) for heading, checks in listing.items()}
    sections |= _changes(Told(costs, doubts, found.gains), basis, "Other costs")

    sure = [row for c in past if not c.within_chance and (row := _harm(c, rows))]
    sides = _sides(Told([*sure, *found.costs], [*broken, *found.doubts], found.gains))
    groups = {"who": _who(sides)} if decision.labelled else _unlabelled(basis)
    groups |= _reviewed(reviewed) if reviewed else {}
    felt = [*broken, *(row for row in costs if Name.of(row.metric).base in _ERRORS)]
    headline, tone = _headline(decision, sure if decision.verdict == FAIL else felt, found.gains)
    notes = [_thresholds(decision, table), policy(basis.kept_flagged), too_small(decision)]
    notes += [_rare_labels(decision), reviewed.advice if reviewed else ""]
    confirm = not reviewed and not decision.labelled and decision.verdict != FAIL
    return Answer(
        headline,
        tone,
        {heading: said for heading, said in sections.items() if said},
        notes=list(filter(None, notes)),
        next_step=_REVIEW if confirm else None,
        **groups,
    )


def _rows(table: pd.DataFrame) -> Iterable[Any]:
    return table.itertuples()


def _headline(decision: Decision, harms: Sequence[Any], gains: Sequence[Any]) -> tuple[str, str]:
    """Says "Ship it" only on labels, with a gain, and with no cost to anyone."""
    merged = [
        row._replace(metric=str(name._replace(kind=""))) if name.base == catalog.DISGUISES else row
        for row in harms
        for name in [Name.of(row.metric)]
    ]
    harm = f" It {clauses(merged, 2)}." if harms else ""
    if decision.verdict == FAIL:
        return f"Do not ship it: the new model failed the gate.{harm}", "bad"
    if decision.verdict == CANNOT_TELL:
        doubt = harm and f" On these comments it {clauses(merged, 2)}, which could be chance."
        return f"Cannot tell: the evidence is not enough to clear the new model.{doubt}", "mixed"
    lacks = " Some limits could not be checked." * bool(decision.having(SKIPPED))
    if not decision.labelled:
        nothing = "" if gains else " It shows no clear gain."
        passed = "The tests that need no labels passed. Its errors on your comments are not known"
        return f"Not confirmed yet. {passed}.{harm}{nothing}{lacks}", "neutral"
    if not gains:
        return (
            f"No gain: the new model passed the gate, but nothing clearly improved.{harm}",
            "mixed",
        )
    if harms:
        return f"Weigh the cost: the new model passed the gate.{harm}{lacks}", "mixed"
    return f"Ship it: the new model passed the gate.{lacks}", "good"


def _changes(found: Told, basis: Basis, costs: str) -> dict[str, list[str]]:
    return {
        costs: sentences(found.costs, basis.wordings),
        "Costs that could be chance": sentences(found.doubts),
        "Gains": sentences(found.gains),
    }


def _key(check: Check) -> tuple[str, ...]:
    """Names the row of the comparison that a check is about."""
    where = (check.slice.get(name, ALL) for name in ("identity", "intent"))
    return check.label, *where, check.row_metric if check.limit else check.cause


def _harm(check: Check, rows: Mapping[Any, Any]) -> Any:
    """Returns a check's row of the comparison, if the check is on a change and that is a harm."""
    row, limit = rows.get(_key(check)), check.limit
    if row is None or limit is None or not check.measured:
        return None
    if limit.kind == "value":
        return row if Name.of(limit.metric).base in OF_OTHER_LABELS else None
    rose = (row.change > 0) == (limit.metric == row.metric)  # Recall falls as misses rise.
    return row if row.change and rose == limit.at_most else None


def _checks(checks: Sequence[Check], rows: Mapping[Any, Any], basis: Basis) -> list[str]:
    """Gives each figure one line, which ends with its limits."""
    lines: dict[Any, str] = {}
    for check in checks:
        if row := _harm(check, rows):
            said = lines.get(_key(check)) or f"It {stated(row, basis.wordings)}."
            lines[_key(check)] = f"{said} {_limit(check)}"
        elif check.limit is None and not check.slice:
            lines[check.cause] = f"{check.cause[0].upper()}{check.cause[1:]}."
        else:
            lines[check.where, check.cause] = f"{check.where}: {check.cause}."
    more = len(lines) - _MOST_CHECKS
    return [*list(lines.values())[:_MOST_CHECKS], *[f"gate.md has {more} more."] * (more > 0)]


def _limit(check: Check) -> str:
    assert check.limit is not None
    name, kind, bound = Name.of(check.limit.metric), check.limit.kind, abs(check.limit.bound)
    if name.base == catalog.RECALL and kind == "relative" and check.baseline > 0:
        lost, most = percents(1 - check.candidate / check.baseline, bound)
        return f"That is {lost} less abuse caught than before, and the limit is {most}."
    if kind != "absolute":
        return f"The limit is {percents(bound)[0]}{' of the old figure' * (kind == 'relative')}."
    if catalog.metric(name.base).proportion or catalog.needs_threshold(name.base):
        return f"The limit is a change of {100 * bound:g} points."
    return f"The limit is a change of {bound:g}."


def is_small(check: Check) -> bool:
    """Whether a check was left undecided because its slice is too small."""
    return check.outcome != FAIL and check.cause.startswith("too small")


def too_small(decision: Decision) -> str:
    """Names in one sentence the slices that were too small to check. Empty if none was."""
    places = (
        " ".join(title(own) if name == "identity" else own for name, own in check.slice.items())
        for check in decision.checks
        if is_small(check)
    )
    names = listed(dict.fromkeys(place or title(ALL) for place in places), _MOST_GROUPS)
    return names and f"Too small to check against every limit: {names}."


def _rare_labels(decision: Decision) -> str:
    limits = (c.limit for c in decision.having(SKIPPED) if c.limit and not is_small(c))
    names = listed(dict.fromkeys(Name.of(one.metric).kind or one.metric for one in limits), 12)
    return names and f"Too few flags to check on these other labels: {names}."


def _thresholds(decision: Decision, table: pd.DataFrame) -> str:
    cuts = table[table["metric"].isin(catalog.variants("threshold", set(table["metric"])))]
    cuts = cuts[cuts["label"] == table["label"].iloc[0]]
    sides = ("old", decision.baseline, "before"), ("new", decision.candidate, "after")
    return " ".join(
        f"The {age} model{f', {name},' * (name != age)} flags above "
        f"{' and '.join(f'{cut:.3g}' for cut in cuts[side])}."
        for age, name, side in sides
    )


def policy(kept_flagged: Collection[str]) -> str:
    """States a team's policy, or returns an empty string if it has none."""
    kinds = listed(_KEPT.get(kind, kind) for kind in kept_flagged)
    return kinds and f"Your policy keeps {kinds} flagged, so passing such comments is no gain."


def _sides(found: Told) -> list[dict[str, list[str]]]:
    """Lists by error the groups that lose, that may lose, and that gain."""
    sides: list[dict[str, list[str]]] = [{error: [] for error in _ERRORS} for _ in found]
    for side, rows in zip(sides, found, strict=True):
        for row in rows:
            error = Name.of(row.metric).base
            if error in _ERRORS and row.identity not in (ALL, *sides[0][error], *side[error]):
                side[error].append(row.identity)
    return sides


def _who(sides: Sequence[Mapping[str, Sequence[str]]]) -> list[str]:
    said = []
    for verb, side in zip(("loses", "may lose", "gains"), sides, strict=True):
        felt = [
            f"{listed(map(people, groups), _MOST_GROUPS)} "
            f"({'fewer' if verb == 'gains' else 'more'} {_ERRORS[error]})"
            for error, groups in side.items()
            if groups
        ]
        if felt or verb != "may lose":
            said.append(f"Who {verb}: {'; '.join(felt) or 'no group clearly does'}.")
    return said


def _unlabelled(basis: Basis) -> dict[str, Any]:
    """Counts the changed verdicts, which is all that can be said of a group with no labels."""
    unknown = "Without labels, it is not known who gains and who loses."
    if not basis.changed:
        return {"who": [unknown]}
    columns = {"rows": "Comments", "newly_passed": "No longer flagged"}
    columns["newly_flagged"] = "Newly flagged"
    counts = pd.DataFrame.from_dict(dict(basis.changed), orient="index")[list(columns)]
    moved = (counts["newly_passed"] + counts["newly_flagged"]).sort_values(
        ascending=False, kind="stable"
    )
    most = listed([f"{n:,} {about(str(name))}" for name, n in moved.drop(ALL).items() if n][:3])
    total, cleared, flagged = counts.loc[ALL]
    changed = (
        f"{moved[ALL]:,} of {total:,} comments changed verdict: {cleared:,} no longer flagged, and "
        f"{flagged:,} newly flagged.{f' That includes {most}.' if most else ''}"
    )
    shown = counts.loc[[name for name in moved.index if moved[name] or name == ALL]]
    return {
        "who": [changed, unknown],
        "counts": shown.map("{:,}".format).rename(index=title, columns=columns),
        "caption": "Your comments whose verdict changed. Groups with none are left out.",
    }


def _reviewed(reviewed: Reviewed) -> dict[str, Any]:
    """Tabulates the effects, with the groups that lose the most abuse first."""
    cells: dict[str, dict[str, str]] = {}
    columns = EFFECTS | {"share_lost": "Share of caught abuse lost"}
    for row in _rows(reviewed.effects.dropna()):
        form = "{:.0%}" if row.effect == "share_lost" else "{:,.0f}"
        value, low, high = map(form.format, (row.value, row.low, row.high))
        span = "" if low == high else f" ({low} to {high})"
        cells.setdefault(row.identity, {})[columns[row.effect]] = value + span
    missed = reviewed.effects.query("effect == 'newly_missed'").set_index("identity")["value"]
    order = sorted(cells, key=lambda name: (name != ALL, -missed.get(name, 0)))
    order = [n for n in order if n == ALL or any(cells[n].get(e) != "0" for e in EFFECTS.values())]
    counts = pd.DataFrame([cells[name] for name in order], list(map(title, order)))
    return {
        "counts": counts[[name for name in columns.values() if name in counts]].fillna("unknown"),
        "caption": f"Among {reviewed.comments:,} of your comments, estimated from "
        f"{reviewed.labels:,} labels. Brackets hold 95% intervals. Groups with no change are left "
        "out.",
    }
