"""Words a comparison's gains and costs, a gate's verdict on them, and every check for CI."""

import dataclasses
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pandas as pd

from rdi_tf.evaluation import catalog
from rdi_tf.evaluation.catalog import Name
from rdi_tf.evaluation.compare import BETTER, LEVEL, WORSE
from rdi_tf.evaluation.gate import CANNOT_TELL, FAIL, PASS, SKIPPED, Check, Decision
from rdi_tf.evaluation.report.page import render
from rdi_tf.evaluation.report.words import about, listed
from rdi_tf.evaluation.results import ALL, contains, is_intersection
from rdi_tf.storage.folders import write_json, write_text

_MOST_LINES, _MOST_NAMED = 5, 12
# A rise of this much, in this many rows, is told even if the group is too small to prove it.
_ALARMING, _ALARMING_ROWS = 0.25, 3
_VERDICTS = {
    PASS: "Ship it: the new model passed the gate.",
    FAIL: "Do not ship it: the new model failed the gate.",
    CANNOT_TELL: "Cannot tell: there are too few test comments to clear the new model.",
}
# What is counted, for each rate that a line can state. Gains are told in this order.
_COUNTED = {
    catalog.FALSE_FLAGS: "harmless comments{} flagged",
    catalog.MISSES: "toxic comments{} missed",
    "hatecheck_counter_flagged": "HateCheck's counter-speech flagged",
    "account_flagged": "test accounts of abuse flagged",
    "hatecheck_identity_flagged": "HateCheck's harmless identity statements flagged",
    "template_identity_flagged": "harmless test statements about an identity flagged",
    "swap_flip_rate": "verdicts{} changed by swapping the identity",
    "template_counter_flagged": "test sentences that condemn hate flagged",
    "hatecheck_negation_flagged": "HateCheck's negated hate flagged",
    "template_negation_flagged": "test sentences that deny hate flagged",
    "hatecheck_hate_caught": "HateCheck's hate caught",
    "template_hate_caught": "hateful test sentences caught",
    "abuse_caught": "plain abuse caught",
    catalog.DISGUISES: "disguised abuse caught",
    catalog.FLAGS_LOST: "flags lost on another label",
    catalog.REFUSALS: "comments{} refused",
    catalog.FLAGS: "comments{} flagged",
}
_KEPT = {"quotes": "quoted abuse", "reports": "reports of abuse", "reclaimed": "reclaimed words"}
_NO_LABELS = (
    "There were no labels, so this cannot know the true error rates on your comments. Read those "
    "whose verdict changed."
)


@dataclasses.dataclass(frozen=True)
class Answer:
    """A `verdict`, at most five `lines`, and a `footnote` on the models and their thresholds."""

    verdict: str
    lines: list[str]
    footnote: str

    def __str__(self) -> str:
        """Lays it out for a terminal."""
        return "\n".join([self.verdict, *(f"  {line}" for line in self.lines), self.footnote])


def answer(decision: Decision, table: pd.DataFrame) -> Answer:
    """Words the rows of the comparison that `decision` was made on. No loss is left out."""
    table = table[(table["intent"] == ALL) & ~is_intersection(table["identity"])]
    broken = {
        (check.label, check.slice.get("identity", ALL), check.limit.metric)
        for check in decision.checks
        if check.limit and check.measured and (check.outcome == FAIL or check.stated_cost)
    }
    costs, doubts, gains = told(table, broken)
    costs += [row for row in doubts if row.p < LEVEL]
    room = max(_MOST_LINES - len(gains), 3)
    shown = costs if len(costs) <= room else costs[: room - 1]
    lines = [f"Worse: {figures(row, decision.basis.wordings)}." for row in shown]
    if rest := costs[len(shown) :]:
        lines.append(f"Also worse: {names(rest)}.")
    unmeasured = [check for check in decision.having(FAIL) if not check.measured]
    lines = lines or [f"Failed: {c.where}: {c.cause}." for c in unmeasured[:_MOST_LINES]]
    lines += [f"Better: {figures(row)}." for row in gains[: _MOST_LINES - len(lines)]]
    cuts = table[table["metric"].isin(catalog.variants("threshold", set(table["metric"])))]
    cuts = cuts[cuts["label"] == table["label"].iloc[0]]
    sides = ("old", decision.baseline, "before"), ("new", decision.candidate, "after")
    footnote = [
        f"The {age} model{f', {name},' * (name != age)} flags above "
        f"{' and '.join(f'{cut:.3g}' for cut in cuts[side])}."
        for age, name, side in sides
    ]
    footnote += [policy(decision.basis.kept_flagged)]
    footnote += [] if "accuracy" in set(table["metric"]) else [_NO_LABELS]
    lines = lines or ["Nothing clearly changed."]
    return Answer(_VERDICTS[decision.verdict], lines, " ".join(filter(None, footnote)))


def policy(kept_flagged: Collection[str]) -> str:
    """States a team's policy, or returns an empty string if it has none."""
    kinds = listed(_KEPT.get(kind, kind) for kind in kept_flagged)
    return kinds and f"Your policy keeps {kinds} flagged, so passing such comments is no gain."


def told(
    table: pd.DataFrame, broken: Collection[tuple[str, str, str]] = ()
) -> tuple[list[Any], list[Any], list[Any]]:
    """Picks a comparison's costs, its rises in errors that could be chance, and its gains.

    The rows in `broken`, by label, identity and metric, are costs in any case, and come first. A
    slice by intent or by two identities is a cost only if it moved twice as far as any wider one.
    """
    order = {name: place for place, name in enumerate([*_COUNTED, "auc"])}
    table = table.assign(base=[Name.of(name).base for name in table["metric"]])
    table = table.assign(narrow=(table["intent"] != ALL) | is_intersection(table["identity"]))
    table = table.assign(error=table["base"].isin([catalog.FALSE_FLAGS, catalog.MISSES]))
    rows: list[Any] = [r for r in table.itertuples() if r.base in order or r.identity == ALL]
    rows.sort(key=lambda r: (r.identity != ALL, "@" in r.metric, order.get(r.base, len(order))))
    wide = [row for row in rows if not row.narrow]
    costs = [r for r in wide if (r.label, r.identity, r.metric) in broken]
    costs += [r for r in wide if r.outcome == WORSE and r not in costs]
    narrow = [r for r in rows if r.narrow and r.error and r.outcome == WORSE]
    costs += [r for r in narrow if not any(_explains(wider, r) for wider in costs + narrow)]
    rises = [r for r in wide if r.error and r.change > 0 and r not in costs]
    doubts = [
        r for r in rises if r.p < LEVEL or r.change >= max(_ALARMING, (_ALARMING_ROWS - 0.5) / r.n)
    ]
    return costs, doubts, [row for row in wide if row.outcome == BETTER and row.base in order]


def _explains(whole: Any, part: Any) -> bool:
    alike = (whole.label, whole.metric) == (part.label, part.metric)
    return bool(alike and contains(whole, part) and whole.change > part.change / 2)


def names(rows: list[Any]) -> str:
    """Lists rows of a comparison without their figures."""
    more = f", and {len(rows) - _MOST_NAMED} more" if len(rows) > _MOST_NAMED else ""
    return "; ".join(map(_name, rows[:_MOST_NAMED])) + more


def _name(row: Any) -> str:
    group, parts = f" {about(row.identity)}".rstrip(), Name.of(row.metric)
    name = _COUNTED.get(parts.base, catalog.metric(parts.base).title + "{}").format(group)
    within = [f"label {row.label}" if row.label else "", row.intent * (row.intent != ALL)]
    return name + parts.detail + "".join(f" ({one})" for one in within if one)


def figures(row: Any, wordings: Mapping[str, str] | None = None) -> str:
    """States a row of a comparison. A disguise is followed by its wording, if that is given."""
    parts = Name.of(row.metric)
    if pd.isna(row.before + row.after):
        return f"{_name(row)}, by {abs(row.change):.0%} of only {row.n}"
    if parts.base == catalog.FLAGS_LOST:
        return f"{_name(row)}, {round(row.after * row.n):,} of {row.n:,}"
    if parts.base not in _COUNTED:
        return f"{_name(row)}, from {row.before:.3f} to {row.after:.3f}"
    said = f"{_name(row)}, from {1000 * row.before:.0f} to {1000 * row.after:.0f} per thousand"
    wording = (wordings or {}).get(parts.kind) if parts.base == catalog.DISGUISES else None
    return f"{said}, worded as “{wording}”" if wording else said


FILES = ("gate.json", "gate.xml", "gate.md", "report.md")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclasses.dataclass(frozen=True)
class _Summary:
    """A `headline`, the `lists` of checks that need attention by their headings, and `advice`."""

    headline: str
    lists: dict[str, list[str]]
    advice: list[str]


def as_text(decision: Decision) -> str:
    """Lays out a decision for a terminal. Failures come first, and need no heading."""
    summary = _summary(decision)
    lines = [summary.headline]
    for heading, items in summary.lists.items():
        lines += [f"{heading}:"] if heading != "Failed" else []
        lines += [f"  {item}" for item in items]
    return "\n".join([*lines, *summary.advice])


def as_html(decision: Decision, said: Answer, *, alone: bool = False) -> str:
    """Returns the verdict's part of the report, or a page that has it `alone`."""
    parts = {"summary": _summary(decision), "verdict": decision.verdict, "answer": said}
    return render("evaluation/report/templates/gate.html.jinja", alone=alone, **parts)


def write_decision(decision: Decision, said: Answer, folder: Path) -> None:
    """Writes `FILES`, none of which quotes a comment."""
    texts = {
        "report.md": render("evaluation/report/templates/report.md.jinja", answer=said),
        "gate.xml": _junit(decision),
        "gate.md": render("evaluation/report/templates/gate.md.jinja", summary=_summary(decision)),
    }
    for name, text in texts.items():
        write_text(folder / name, text)
    write_json(decision.record(), folder / "gate.json")


def _summary(decision: Decision) -> _Summary:
    new, old = (
        f"{name} (threshold {decision.thresholds[name]:.3g})"
        for name in (decision.candidate, decision.baseline)
    )
    scope = f"on {decision.slices} slice{'' if decision.slices == 1 else 's'}"
    if (labels := len({check.label for check in decision.checks})) > 1:
        scope += f" of {labels} labels"
    if decision.basis.confidence is not None:
        scope += f", at {100 * decision.basis.confidence:g}% confidence"
    lists = {
        "Failed": decision.having(FAIL),
        "Cannot tell": decision.having(CANNOT_TELL),
        "Past the limit, but passed": [c for c in decision.having(PASS) if c.within_chance],
        "Stated costs": [c for c in decision.having(PASS) if c.stated_cost],
        "Not checked": decision.having(SKIPPED),
    }
    return _Summary(
        f"{decision.verdict.upper()}: {new} against {old}, {scope}.",
        {
            heading: list(dict.fromkeys(f"{check.where}: {_reason(check)}" for check in checks))
            for heading, checks in lists.items()
            if checks
        },
        [*_advice(decision), *decision.notes],
    )


def _reason(check: Check) -> str:
    parts = [check.cause]
    if check.limit and (check.within_chance or (check.outcome == CANNOT_TELL and check.measured)):
        sign = "" if check.limit.kind == "value" else "+"
        span = f"may be {check.low:{sign}.3f} to {check.high:{sign}.3f}"
        parts.append(f"Within chance: it {span}" if check.within_chance else f"It {span}")
    if check.rows_needed is not None:
        parts.append(f"To tell would take about {check.rows_needed:,} rows, not {check.rows:,}")
    return ". ".join(parts)


def _advice(decision: Decision) -> list[str]:
    advice = []
    if any(check.skippable for check in decision.failures):
        advice.append("To list slices that are too small without failing, pass --skip-small.")
    if decision.verdict == CANNOT_TELL:
        short = [c.rows_needed / c.rows for c in decision.checks if c.rows_needed and c.rows]
        if short:
            times = f"{max(short):,.{0 if max(short) > 10 else 1}f}"
            advice.append(f"The hardest check needs about {times} times the data.")
        advice.append("No limit is broken beyond chance, but the rows are too few to clear it.")
    return advice


def _junit(decision: Decision) -> str:
    """One test case a check. One that cannot tell is a failure."""

    def add(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
        legal = {name: _NOT_XML.sub("\ufffd", str(value)) for name, value in attributes.items()}
        return ElementTree.SubElement(parent, tag, legal)

    tags = {FAIL: "failure", CANNOT_TELL: "failure", SKIPPED: "skipped"}
    found = [tags.get(check.outcome) for check in decision.checks]
    root = ElementTree.Element("testsuites")
    suite = add(
        root,
        "testsuite",
        name=f"rdi-tf gate: {decision.candidate} against {decision.baseline}",
        tests=len(found),
        failures=found.count("failure"),
        errors=0,
        skipped=found.count("skipped"),
    )
    for check, tag in zip(decision.checks, found, strict=True):
        name = "is present"
        if (limit := check.limit) is not None:
            name = f"{limit.metric} {'is' if limit.kind == 'value' else 'changes by'} {limit}"
        case = add(suite, "testcase", classname=check.where, name=f"{check.where}: {name}", time=0)
        if tag is not None:
            said = f"{CANNOT_TELL}: " if check.outcome == CANNOT_TELL else ""
            outcome = add(case, tag, message=said + _reason(check))
            outcome.text = outcome.get("message")  # Some CI servers show only the content.
    ElementTree.indent(root)
    return str(ElementTree.tostring(root, "utf-8", xml_declaration=True), "utf-8") + "\n"
