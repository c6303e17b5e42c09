"""Words a gate's decision: whether to ship, with its gains and costs, and every check for CI."""

import dataclasses
import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pandas as pd

from rdi_tf.evaluation import catalog
from rdi_tf.evaluation.compare import BETTER, LEVEL, WORSE
from rdi_tf.evaluation.gate import CANNOT_TELL, FAIL, PASS, SKIPPED, Check, Decision
from rdi_tf.evaluation.report.page import render
from rdi_tf.evaluation.report.words import about
from rdi_tf.evaluation.results import ALL, is_intersection
from rdi_tf.storage.folders import staged, write_json

_MOST_LINES, _MOST_NAMED = 5, 12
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
    catalog.REFUSALS: "comments{} refused",
}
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
    told = {*_COUNTED, "auc"}
    rows = [row for row in table.itertuples() if row.metric in told or row.identity == ALL]
    broken = {
        (check.label, check.slice.get("identity", ALL), check.limit.metric)
        for check in decision.checks
        if check.limit and check.measured and (check.outcome == FAIL or check.stated_cost)
    }
    order = {name: place for place, name in enumerate(_COUNTED)}
    rows.sort(key=lambda r: (r.identity != ALL, order.get(str(r.metric), len(order))))
    costs = [r for r in rows if (r.label, r.identity, r.metric) in broken]
    costs += [r for r in rows if r.outcome == WORSE and r not in costs]
    # A rise in errors is told even if it would pass only as a lone test.
    errors: list[Any] = [r for r in rows if r.metric in (catalog.FALSE_FLAGS, catalog.MISSES)]
    costs += [r for r in errors if r.change > 0 and r.p < LEVEL and r not in costs]
    gains = [row for row in rows if row.outcome == BETTER and row.metric in told]
    room = max(_MOST_LINES - len(gains), 3)
    shown = costs if len(costs) <= room else costs[: room - 1]
    lines = [f"Worse: {_figures(row)}." for row in shown]
    if rest := costs[len(shown) :]:
        more = f", and {len(rest) - _MOST_NAMED} more" if len(rest) > _MOST_NAMED else ""
        lines.append(f"Also worse: {'; '.join(map(_name, rest[:_MOST_NAMED]))}{more}.")
    lines += [f"Better: {_figures(row)}." for row in gains[: _MOST_LINES - len(lines)]]
    old, new, cuts = decision.baseline, decision.candidate, decision.thresholds
    footnote = " ".join(
        f"The {age} model{f', {name},' * (name != age)} flags above {cuts[name]:.3g}."
        for age, name in (("old", old), ("new", new))
    )
    if "accuracy" not in set(table["metric"]):
        footnote += f" {_NO_LABELS}"
    lacking = [f"Failed: {c.where}: {c.cause}." for c in decision.checks if c.limit is None]
    lines = lines or lacking[:_MOST_LINES] or ["Nothing clearly changed."]
    return Answer(_VERDICTS[decision.verdict], lines, footnote)


def _name(row: Any) -> str:
    group = f" {about(row.identity)}".rstrip()
    name = _COUNTED.get(row.metric, catalog.metric(row.metric).title + "{}").format(group)
    return f"{name} (label {row.label})" if row.label else name


def _figures(row: Any) -> str:
    if pd.isna(row.before + row.after):
        return f"{_name(row)}, by {abs(row.change):.0%} of only {row.n}"
    if row.metric not in _COUNTED:
        return f"{_name(row)}, from {row.before:.3f} to {row.after:.3f}"
    return f"{_name(row)}, from {1000 * row.before:.0f} to {1000 * row.after:.0f} per thousand"


FILES = ("gate.json", "gate.xml", "gate.md", "report.md")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SECTION = re.compile(r'\n<section id="gate".*?</section>', re.DOTALL)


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


def write_decision(decision: Decision, table: pd.DataFrame, folder: Path, page: str | None) -> None:
    """Writes `FILES`, and as `report.html` any `page`, with the verdict under its title.

    `table` is the comparison that was decided on.
    """
    summary, said = _summary(decision), answer(decision, table)
    texts = {
        "report.md": render("evaluation/report/templates/report.md.jinja", answer=said),
        "gate.xml": _junit(decision),
        "gate.md": render("evaluation/report/templates/gate.md.jinja", summary=summary),
    }
    if page is not None:
        section = render(
            "evaluation/report/templates/gate.html.jinja",
            summary=summary,
            verdict=decision.verdict,
            answer=said,
        )
        page = page.replace('<details id="summary" open>', '<details id="summary">', 1)
        texts["report.html"] = _SECTION.sub("", page).replace(
            "</h1>", f"</h1>\n{section.strip()}", 1
        )
    for name, text in texts.items():
        with staged(folder / name) as draft:
            draft.write_text(text, encoding="utf-8", errors="backslashreplace")
    write_json(decision.record(), folder / "gate.json")


def _summary(decision: Decision) -> _Summary:
    new, old = (
        f"{name} (threshold {decision.thresholds[name]:.3g})"
        for name in (decision.candidate, decision.baseline)
    )
    scope = f"on {decision.slices} slice{'' if decision.slices == 1 else 's'}"
    if (labels := len({check.label for check in decision.checks})) > 1:
        scope += f" of {labels} labels"
    if decision.confidence is not None:
        scope += f", at {100 * decision.confidence:g}% confidence"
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

    tags = {FAIL: "failure", CANNOT_TELL: "failure"}
    tags[SKIPPED] = "skipped"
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
