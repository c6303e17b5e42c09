"""Words the comparison of two models once, for the terminal, the page, Markdown and the card.

It needs only the stored verdict and tables, and quotes no comment.
"""

import dataclasses
import os
import shlex
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pandas as pd

from rdi_tf.data.cells import printable
from rdi_tf.evaluation import catalog
from rdi_tf.evaluation.catalog import FALSE_FLAGS, FLAGS, MISSES, Name
from rdi_tf.evaluation.gate import CANNOT_TELL, FAIL, PASS, SKIPPED, Basis, Check, Decision
from rdi_tf.evaluation.report.changes import (
    Told,
    clauses,
    is_rate,
    sentences,
    stated,
    told,
)
from rdi_tf.evaluation.report.page import render
from rdi_tf.evaluation.report.words import about, listed, people, percents, title
from rdi_tf.evaluation.results import ALL, is_intersection

_MOST_CHECKS, _MOST_GAINS, _MOST_GROUPS = 6, 3, 12
_KEPT = {"quotes": "quoted abuse", "reports": "reports of abuse", "reclaimed": "reclaimed words"}
_CHANGED = {
    "rows": "Comments",
    "flagged_before": "Flagged before",
    "newly_passed": "No longer flagged",
    "newly_flagged": "Newly flagged",
}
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


_LABEL = (
    "To confirm who gains and who loses, have someone label review.csv blind, without reading "
    "this report's comments or changed.csv."
)
_THEN = "Then, with its folder as FOLDER:"
_REVIEW = NextStep(f"{_LABEL} {_THEN}", "rdi-tf review FOLDER FOLDER/review.csv")
# For results that may have no sheet, like an audit's, or a gate's on partly labelled comments.
START_REVIEW = NextStep(
    f"{_LABEL} If there is none, give the comments to rdi-tf gate with --label-column '' and "
    f"--out. {_THEN}",
    _REVIEW.command,
)


def review_command(folder: str) -> str:
    """Returns the command that reviews `folder` by its own sheet."""
    return shlex.join(["rdi-tf", "review", folder, os.path.join(folder, "review.csv")])


def in_folder(text: str, folder: str) -> str:
    """Puts the real `folder` into the advice of a stored answer, which cannot know where it is."""
    return text.replace(_THEN, "Then:").replace(_REVIEW.command, review_command(folder))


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
    """Words a comparison that no gate has judged. It opens with the largest cost, if any."""
    found, labelled = told(table), "accuracy" in set(table["metric"])
    moved = table[table["significant"] & (table["metric"] == FLAGS) & (table["intent"] == ALL)]
    flags = list(moved.sort_values("change", key=abs, ascending=False).itertuples())
    leads = [
        (found.costs, "", "mixed" if found.gains else "bad"),
        (found.doubts, ", though that could be chance", "mixed"),
        (found.gains, "", "good" if labelled else "neutral"),
        (flags, "", "neutral"),
    ]
    said = ((f"Against {old}, {new} {stated(r[0])}{doubt}.", tone) for r, doubt, tone in leads if r)
    headline, tone = next(said, (f"No clear difference between {old} and {new}.", "neutral"))
    sections = _changes(found, basis, "Costs") | {"Flagged more or less often": sentences(flags)}
    groups = {"who": _who(found)} if labelled else _unlabelled(basis)
    return Answer(headline, tone, sections, **groups)


def answer(decision: Decision, table: pd.DataFrame, reviewed: Reviewed | None = None) -> Answer:
    """Words a gate's verdict on the comparison `table`. No loss is left out."""
    if decision.basis.reviewed:  # A review estimates a change well, and a rate itself badly.
        rates = table["metric"].map(lambda name: Name.of(name).base in catalog.NEED_LABELS)
        table = table.assign(before=table["before"].mask(rates), after=table["after"].mask(rates))
    rows, basis = {_place(row): row for row in table.itertuples()}, decision.basis
    checks = sorted(
        decision.checks, key=lambda c: (Name.of(c.row_metric).base not in _ERRORS, not c.slice)
    )
    failed = [check for check in checks if check.outcome == FAIL]
    unsure = [check for check in checks if check.outcome == CANNOT_TELL and not is_small(check)]
    chance = [check for check in unsure if _is_past(check)]
    rest = [check for check in unsure if not _is_past(check)]
    excused = [check for check in checks if check.outcome == PASS and check.stated_cost]
    listing = {
        "Why it failed": failed,
        "Past a limit, though not beyond doubt": chance,
        "Past a limit, and allowed because the group was flagged too often before": excused,
        "Within a limit, on too few comments to be sure": [c for c in rest if c.measured],
        "Not checked": [check for check in rest if not check.measured],
    }
    found = told(table[(table["intent"] == ALL) & ~is_intersection(table["identity"])])
    known = {_key(check) for checks in listing.values() for check in checks}
    costs, doubts = ([row for row in own if _place(row) not in known] for own in found[:2])
    sections = {heading: _checks(own, rows, basis) for heading, own in listing.items()}
    sections |= _changes(Told(costs, doubts, found.gains), basis, "Other costs")

    errors = tuple(_ERRORS)  # Their names also end those of the rates over all groups together.
    failing, doubtful, allowed = (_harms(own, rows) for own in (failed, chance, excused))
    felt = [*allowed, *(row for row in found.costs if Name.of(row.metric).base.endswith(errors))]
    harms = {FAIL: failing, CANNOT_TELL: doubtful, PASS: felt}[decision.verdict]
    sides = Told([*failing, *felt], [*doubtful, *found.doubts], found.gains)
    groups = {"who": _who(sides)} if decision.labelled else _unlabelled(basis)
    groups["who"].extend(filter(None, [too_small(decision), reviewed.advice if reviewed else ""]))
    notes = [_thresholds(decision, table), *basis.notes]
    notes += [policy(basis.kept_flagged), _rare_labels(decision)]
    if basis.reviewed and "auc" in decision.unchecked:
        notes.append("A review does not estimate AUC, so the limits on it were not checked.")
    return Answer(
        *_headline(decision, harms, found.gains),
        {heading: said for heading, said in sections.items() if said},
        notes=list(filter(None, notes)),
        next_step=None if reviewed else _next_step(decision, table),
        **groups | (_reviewed(reviewed) if reviewed else {}),
    )


def _is_past(check: Check) -> bool:
    """Whether the figure is past its limit. One on very few flags has no test of chance."""
    limit = check.limit
    capped = limit is not None and limit.kind == "value" and limit.at_most
    return check.within_chance or bool(limit and capped and check.candidate > limit.bound)


def _next_step(decision: Decision, table: pd.DataFrame) -> NextStep | None:
    """Advises a review if one could settle the verdict, as most of the comments have no label."""
    if not decision.labelled:
        return _REVIEW
    labels = table.loc[table["metric"] == "accuracy", "n"].max()
    comments = decision.basis.changed.get(ALL, {}).get("rows", 0)
    return START_REVIEW if decision.verdict == CANNOT_TELL and 2 * labels < comments else None


def _headline(decision: Decision, harms: Sequence[Any], gains: Sequence[Any]) -> tuple[str, str]:
    """Says "Ship it" only on labels, with a gain, and with no cost to anyone."""
    disguised = (Name.of(row.metric)._replace(kind="") for row in harms)
    merged = [
        row._replace(metric=str(name)) if name.base == catalog.DISGUISES else row
        for row, name in zip(harms, disguised, strict=True)
    ]
    harm = f" It {clauses(merged, 2)}." if harms else ""
    if decision.verdict == FAIL:
        return f"Do not ship it: the new model failed the gate.{harm}", "bad"
    if decision.verdict == CANNOT_TELL:
        harm = harm and f"{harm} That is past a limit, though not beyond doubt."
        return f"Cannot tell: there is too little evidence to clear the new model.{harm}", "mixed"
    harm += " That is past a limit." * any(check.stated_cost for check in decision.checks)
    harm += " Some limits could not be checked." * bool(decision.having(SKIPPED))
    if not decision.labelled:
        passed = f"the tests that need no labels passed{'' if gains else ', with no clear gain'}"
        return f"Not confirmed on your comments yet: {passed}.{harm}", "neutral"
    if not gains:
        return f"No gain: the new model passed the gate, but is not clearly better.{harm}", "mixed"
    if harms:
        return f"Weigh the cost: the new model passed the gate.{harm}", "mixed"
    return f"Ship it: the new model passed the gate.{harm}", "good"


def _changes(found: Told, basis: Basis, costs: str) -> dict[str, list[str]]:
    gains, rest = [f"It {stated(row)}." for row in found.gains], len(found.gains) - _MOST_GAINS
    return {
        costs: sentences(found.costs, basis.wordings),
        "Costs that could be chance": sentences(found.doubts),
        "Gains": [*gains[:_MOST_GAINS], f"{rest} more figures improved."] if rest > 1 else gains,
    }


def _place(row: Any) -> tuple[str, ...]:
    return row.label, row.identity, row.intent, row.metric


def _key(check: Check) -> tuple[str, ...]:
    """Names the row of the comparison that a check is about."""
    where = (check.slice.get(name, ALL) for name in ("identity", "intent"))
    return check.label, *where, check.row_metric if check.limit else check.cause


def _row(check: Check, rows: Mapping[Any, Any]) -> Any:
    """Returns a check's row of the comparison, if it changed and the limit allows some harm."""
    row, limit = rows.get(_key(check)), check.limit
    if row is None or limit is None or not (check.measured and row.change):
        return None
    if limit.kind == "value":
        return row if limit.base in catalog.OF_OTHER_LABELS else None
    return row if limit.bound == 0 or (limit.bound > 0) == limit.at_most else None


def _harms(checks: Sequence[Check], rows: Mapping[Any, Any]) -> list[Any]:
    return [row for check in checks if (row := _row(check, rows))]


def _checks(checks: Sequence[Check], rows: Mapping[Any, Any], basis: Basis) -> list[str]:
    """Gives each figure one line, which ends with its limits."""
    lines: dict[Any, str] = {}
    for check in checks:
        if row := _row(check, rows):
            said = lines.get(_key(check)) or f"It {stated(row, basis.wordings)}."
            lines[_key(check)] = f"{said} {_limit(check)}".rstrip()
        elif check.outcome == CANNOT_TELL and check.measured and check.baseline == check.candidate:
            name, group = catalog.metric(check.row_metric).title, check.slice.get("identity")
            lines[_key(check)] = f"{name}{f' for {people(group)}' if group else ''}: no change."
        elif check.limit is None and not check.slice:
            cause = check.cause.removeprefix("not checked: ")
            lines[cause] = f"{cause[0].upper()}{cause[1:]}."
        else:
            lines[check.where, check.cause] = f"{check.where}: {check.cause}."
    more = len(lines) - _MOST_CHECKS
    return [*list(lines.values())[:_MOST_CHECKS], *[f"gate.md has {more} more."] * (more > 0)]


def _limit(check: Check) -> str:
    assert check.limit is not None
    name, kind, bound = Name.of(check.limit.metric), check.limit.kind, abs(check.limit.bound)
    if name.base == catalog.RECALL and kind == "relative" and check.baseline > 0:
        lost, most = percents(1 - check.candidate / check.baseline, bound)
        fell = check.candidate < check.baseline
        return f"On balance it catches {lost} fewer than before, and the limit is {most}." * fell
    if kind != "absolute":
        return f"The limit is {percents(bound)[0]}{' of the old figure' * (kind == 'relative')}."
    size = f"{100 * bound:g} points" if is_rate(name.base) else f"{bound:g}"
    return f"The limit is a {'rise' if check.limit.at_most else 'fall'} of {size}."


def is_small(check: Check) -> bool:
    """Whether a check was left undecided because its slice is too small."""
    return check.outcome != FAIL and check.cause.startswith("too small")


def too_small(decision: Decision) -> str:
    """Names in one sentence the slices that were too small to check. Empty if none was."""
    places = (
        " ".join(people(own) if name == "identity" else own for name, own in check.slice.items())
        for check in decision.checks
        if is_small(check)
    )
    names = listed(
        dict.fromkeys(place or "all comments together" for place in places), _MOST_GROUPS
    )
    return names and f"Too few comments to check every limit for {names}."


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


def _who(found: Told) -> list[str]:
    """Names the groups that lose, that may lose, and that gain, by each kind of error."""
    said, losing = [], set()
    for verb, rows in zip(("loses", "may lose", "gains"), found, strict=True):
        felt = []
        for error, effect in _ERRORS.items():
            named = [r.identity for r in rows if Name.of(r.metric).base == error]
            named = [n for n in dict.fromkeys(named) if n != ALL and (n, error) not in losing]
            losing |= {(name, error) for name in named}
            if named:
                way = "fewer" if verb == "gains" else "more"
                felt.append(f"{listed(map(people, named), _MOST_GROUPS)} ({way} {effect})")
        if felt or verb != "may lose":
            said.append(f"Who {verb}: {'; '.join(felt) or 'no group clearly does'}.")
    return said


def _unlabelled(basis: Basis) -> dict[str, Any]:
    """Counts the changed verdicts, which is all that can be said of a group with no labels."""
    unknown = "Without labels, it is not known who gains and who loses."
    if not basis.changed:
        return {"who": [unknown]}
    counts = pd.DataFrame.from_dict(dict(basis.changed), orient="index")[list(_CHANGED)]
    moved = (counts["newly_passed"] + counts["newly_flagged"]).sort_values(
        ascending=False, kind="stable"
    )
    most = listed([f"{n:,} {about(str(name))}" for name, n in moved.drop(ALL).items() if n][:3])
    total, _, cleared, flagged = counts.loc[ALL]
    changed = (
        f"{moved[ALL]:,} of {total:,} comments changed verdict: {cleared:,} no longer flagged, and "
        f"{flagged:,} newly flagged.{f' That includes {most}.' if most else ''}"
    )
    shown = counts.loc[[name for name in moved.index if moved[name] or name == ALL]]
    return {
        "who": [changed, unknown],
        "counts": shown.map("{:,}".format).rename(index=title, columns=_CHANGED),
        "caption": "Your comments whose verdict changed. Groups with none are left out.",
    }


def _reviewed(reviewed: Reviewed) -> dict[str, Any]:
    """Tabulates the effects, with the groups that lose the most abuse first."""
    cells: dict[str, dict[str, str]] = {}
    columns = EFFECTS | {"share_lost": "Share of caught abuse lost"}
    for row in reviewed.effects.dropna().to_dict("records"):
        form = "{:.0%}" if row["effect"] == "share_lost" else "{:,.0f}"
        value, low, high = map(form.format, (row["value"], row["low"], row["high"]))
        span = "" if low == high else f" ({low} to {high})"
        cells.setdefault(row["identity"], {})[columns[row["effect"]]] = value + span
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
