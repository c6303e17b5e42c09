"""A gate's decision for people and for CI: text, Markdown, JUnit XML, and a part of the report."""

import dataclasses
import re
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd

from rdi_tf.evaluation.decision import CANNOT_TELL, FAIL, PASS, SKIPPED, Check, Decision
from rdi_tf.evaluation.report.answer import answer
from rdi_tf.evaluation.report.page import render
from rdi_tf.storage.folders import staged, write_json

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
