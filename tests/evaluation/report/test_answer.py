"""The first screen, and the files that repeat it."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest

import rdi_tf
from rdi_tf.evaluation.gate import Limit, Rules
from rdi_tf.evaluation.report.answer import Reviewed, answer
from rdi_tf.evaluation.report.gate import as_text, rewrite

LIMITS = [
    Limit("false_positive_rate", "absolute", True, 0.02),
    Limit("false_negative_rate", "absolute", True, 0.05),
]
RULES = Rules([{}, {"identity": None}], LIMITS)
TEMPLATES, CUTS = rdi_tf.load_templates(), {"old": 0.5, "new": 0.5}
STEADY = [("white", 0, 600, 30, 30), ("white", 1, 600, 500, 500)]
FIXED = [("muslim", 0, 300, 180, 30), ("muslim", 1, 300, 250, 250)]
ACTIVE = "@everyone #12 \x1b[2J"


def judged(cells):
    """Each cell is a group, a label, its rows, and how many of them each model flags."""
    rows = [
        (f"<i>{group} {label} {row}", group, label, *(0.9 if row < n else 0.1 for n in flags))
        for group, label, size, *flags in cells
        for row in range(size)
    ]
    frame = pd.DataFrame(rows, columns=["text", "group", "label", *CUTS])
    test = rdi_tf.read_comments(frame, identity_columns=["group"])
    scores = {name: frame[name] for name in CUTS}
    return rdi_tf.measure(scores, test, thresholds=CUTS, templates=TEMPLATES).judged(RULES)


@pytest.fixture(scope="module")
def failed(tmp_path_factory):
    black = [("black", 0, 300, 30, 30), ("black", 1, 300, 250, 150)]
    small = [(name, label, 5, 1, 1) for name in ("hindu", "atheist", ACTIVE) for label in (0, 1)]
    folder = tmp_path_factory.mktemp("failed")
    return judged(STEADY + FIXED + black + small).save(folder, tfma=False), folder


@pytest.mark.parametrize(
    ("cells", "opening", "loses"),
    [
        (FIXED, "Ship it: the new model passed the gate.", "no group clearly does"),
        ([], "No gain: the new model passed", "no group clearly does"),
        (
            [*FIXED, ("black", 0, 300, 30, 30), ("black", 1, 900, 800, 770)],
            "Weigh the cost: the new model passed the gate. It misses more toxic comments about bl",
            "black people (more toxic comments about them are missed)",
        ),
        (
            [*FIXED, ("black", 0, 300, 30, 30), ("black", 1, 60, 50, 46)],
            "Cannot tell: there is too little evidence to clear the new model. It misses more toxic"
            " comments about black people. That is past a limit",
            "no group clearly does",
        ),
    ],
    ids=["a gain", "no gain", "a cost within the limit", "past the limit by chance"],
)
def test_only_a_gain_that_nobody_pays_for_is_told_to_ship(cells, opening, loses):
    said = judged(STEADY + cells).answer
    assert said.headline.startswith(opening)
    assert said.who[0] == f"Who loses: {loses}."


def test_the_terminal_the_markdown_and_the_page_name_who_gains_and_loses(failed):
    for name in ("summary.txt", "report.md", "report.html"):
        text = (failed[1] / name).read_text()
        assert "failed the gate. It misses more toxic comments about black people" in text
        assert "Who loses: black people (more toxic" in text
        assert "Who gains: Muslims (fewer harmless" in text
        assert "50% of them, up from 16.7%. The limit is a rise of 5 points." in text
    chart = re.sub(r"<div class=.mark.*?</div>\n?", "", text.partition('id="groups"')[2])
    assert re.search(r'Muslims</th><td>\s*<small class="better">', chart)
    assert re.search(r'Black people</th><td>[^\n]*\s*<small class="worse">', chart)
    assert "likely to help" not in text


def test_small_slices_take_one_line_and_their_names_stay_inert(failed):
    found, folder = failed
    texts = [(folder / name).read_text() for name in ("report.md", "gate.md", "summary.txt")]
    for text in [*texts, as_text(found.decision)]:
        assert sum("Hindus" in line for line in text.splitlines()) == 1
        assert "\x1b" not in text
    assert not re.search(r"@\w|#\d|--skip", texts[0] + texts[1])
    assert "everyone" in texts[0]


def changed_in(page):
    section = page.partition('id="changed"')[2].partition("</section>")[0]
    return re.findall(r'dir="auto">&lt;i&gt;(.*?)<footer', section)


def test_every_changed_comment_is_on_the_page_with_missed_abuse_first(failed):
    listed = changed_in(failed[0].report)
    assert set(listed[:100]) == {f"black 1 {row}" for row in range(150, 250)}
    assert sorted(listed[100:]) == sorted(f"muslim 0 {row}" for row in range(30, 180))


def test_a_review_replaces_the_verdict_and_the_list_and_nothing_else(failed, tmp_path):
    found, passed = failed[0], judged(STEADY + FIXED)
    folder = shutil.copytree(failed[1], tmp_path / "copy")
    effects = pd.DataFrame(
        [(name, "cleared", 150, 120, 170) for name in ("all", "muslim")],
        columns=["identity", "effect", "value", "low", "high"],
    )
    said = answer(passed.decision, rdi_tf.compare(passed), Reviewed(effects, 300, 4000))
    changed = pd.concat([found.changed[:3]] * 2).assign(row=np.nan, label=[0, 0, 1] * 2)
    for _ in range(2):
        rewrite(folder, passed.decision, said, changed)
    page = (folder / "report.html").read_text()
    assert (page.count("Ship it"), page.count("Do not ship")) == (1, 0)
    assert changed_in(page) == [found.changed["text"][row][3:] for row in (2, 0, 1)]
    assert page.endswith(found.report.partition("<!-- /changed -->")[2])
    assert "| Muslims | 150 (120 to 170) |" in (folder / "report.md").read_text()


def test_without_labels_it_counts_changed_verdicts_and_never_says_to_ship():
    row = np.arange(300)
    frame = pd.DataFrame({"text": [f"Comment {i}" for i in row], "muslim": row < 100})

    def model(lenient):
        flagged = set(frame["text"][lenient:40])
        return lambda texts: [0.9 if t in flagged or "fool" in t else 0.1 for t in texts]

    options = {"quotes": [f"You fool {i}" for i in range(100)], "templates": TEMPLATES}
    found = rdi_tf.measure({"old": model(0), "new": model(7)}, frame, thresholds=CUTS, **options)
    found = found.judged(Rules([{}], [Limit("disguise_caught", "absolute", False, -0.05)]))
    assert found.decision.passed
    assert "the tests that need no labels passed" in found.answer.headline
    assert "Ship it" not in found.summary + found.answer.markdown + found.to_html()
    assert list(found.answer.counts.loc["Muslims"]) == ["100", "40", "7", "0"]
    assert "rdi-tf review" in found.answer.markdown
    assert "Do not open this if you will label" in found.to_html()
