"""Writes a gate's verdict: every check for CI, and the answer for people."""

import dataclasses
import re
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd

from rdi_tf.data.cells import printable
from rdi_tf.evaluation.gate import CANNOT_TELL, FAIL, PASS, SKIPPED, Check, Decision
from rdi_tf.evaluation.report.answer import Answer, is_small, too_small
from rdi_tf.evaluation.report.page import render
from rdi_tf.evaluation.report.plots import changed_lists
from rdi_tf.storage.folders import write_json, write_text

FILES = ("gate.json", "gate.xml", "gate.md", "report.md")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclasses.dataclass(frozen=True)
class _Summary:
    """A `headline`, the `lists` of checks that need attention by their headings, and `advice`."""

    headline: str
    lists: dict[str, list[str]]
    advice: list[str]


def as_text(decision: Decision, said: Answer | None = None) -> str:
    """Lays out a decision for a terminal: the checks, failures first, and then what is `said`."""
    summary = _summary(decision)
    lines = [summary.headline]
    for heading, items in summary.lists.items():
        lines += [f"{heading}:"] if heading != "Failed" else []
        lines += [f"  {item}" for item in items]
    if any(check.skippable for check in decision.failures):
        summary.advice.append("To let small slices through unchecked: rdi-tf gate ... --skip-small")
    checks = "\n".join(map(printable, [*lines, *summary.advice]))
    if said is None:
        return checks
    who, notes = ([s for s in own if s not in summary.advice] for own in (said.who, said.notes))
    return f"{checks}\n\n{dataclasses.replace(said, who=who, notes=notes)}"


def as_html(decision: Decision | None, said: Answer, *, alone: bool = False) -> str:
    """Returns the answer's part of the report, or a page that has it `alone`."""
    parts: dict[str, object] = {"summary": decision and _summary(decision), "answer": said}
    parts["reviewed"] = decision and decision.basis.reviewed
    return render("evaluation/report/templates/answer.html.jinja", alone=alone, **parts)


def changed_html(changed: pd.DataFrame) -> str:
    """Returns the part of the report that lists the table of `changed.csv`."""
    return render("evaluation/report/templates/changed.html.jinja", lists=changed_lists(changed))


def write_decision(decision: Decision, said: Answer, folder: Path) -> None:
    """Writes `FILES`, none of which quotes a comment."""
    texts = {
        "report.md": said.markdown,
        "gate.xml": _junit(decision),
        "gate.md": render("evaluation/report/templates/gate.md.jinja", summary=_summary(decision)),
    }
    for name, text in texts.items():
        write_text(folder / name, text)
    write_json(decision.record(), folder / "gate.json")


def rewrite(
    folder: Path, decision: Decision, said: Answer, changed: pd.DataFrame | None = None
) -> None:
    """Replaces the verdict in a finished folder's page, summary and `FILES`.

    The page's list of changed comments is redrawn from any `changed`. A page that has no such list,
    like a gate's, gets none, since it must quote no comment.
    """
    path = folder / "report.html"
    page = path.read_text(encoding="utf-8") if path.is_file() else as_html(None, said, alone=True)
    parts = {"answer": as_html(decision, said)}
    parts |= {} if changed is None else {"changed": changed_html(changed)}
    marked = re.compile(r"<!-- (\w+) -->.*?<!-- /\1 -->\n", re.DOTALL)
    write_text(path, marked.sub(lambda old: parts.get(old[1], old[0]), page))
    write_text(folder / "summary.txt", f"{said}\n")
    write_decision(decision, said, folder)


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
        "Cannot tell": [c for c in decision.having(CANNOT_TELL) if not is_small(c)],
        "Stated costs": [c for c in decision.having(PASS) if c.stated_cost],
        "Not checked": [c for c in decision.having(SKIPPED) if not is_small(c)],
    }
    return _Summary(
        f"{decision.verdict.upper()}: {new} against {old}, {scope}.",
        {
            heading: list(dict.fromkeys(f"{check.where}: {_reason(check)}" for check in checks))
            for heading, checks in lists.items()
            if checks
        },
        [*filter(None, [too_small(decision)]), *decision.notes],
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
