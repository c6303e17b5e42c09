"""Assembles the report on toxicity classifiers."""

import collections
import dataclasses
import difflib
import string
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rdi_tf.data.examples import Examples
from rdi_tf.defaults import MIN_ROWS
from rdi_tf.evaluation.catalog import DISGUISES, FALSE_FLAGS, FLAGS, MISSES, TOXICITY, Name
from rdi_tf.evaluation.choice import Choice
from rdi_tf.evaluation.diagnosis import Diagnosis, Priority
from rdi_tf.evaluation.gate import Basis, Decision
from rdi_tf.evaluation.report import plots
from rdi_tf.evaluation.report.answer import Answer, answer
from rdi_tf.evaluation.report.answer import NextStep as NextStep
from rdi_tf.evaluation.report.changes import told
from rdi_tf.evaluation.report.gate import as_html, changed_html
from rdi_tf.evaluation.report.lead import Evidence, background, lead
from rdi_tf.evaluation.report.page import Widget, render, shared_parts, small_slices
from rdi_tf.evaluation.report.plots import Plot, group_plot, slice_plot
from rdi_tf.evaluation.report.verdict import label_table, main_label, outcome_table
from rdi_tf.evaluation.report.words import rows_of
from rdi_tf.evaluation.results import ALL, ONE_CLASS, TOO_FEW_ROWS, is_intersection, with_interval

if TYPE_CHECKING:
    from rdi_tf.evaluation.evaluation import Evaluation


COMPARE = NextStep("To see every change, with its interval:", "rdi_tf.compare(evaluation)")
GATE = NextStep(
    "Check it against your limits before you ship it. In this report's folder:",
    "rdi-tf gate .",
)


def in_python(
    models: Mapping[str, Any], trainable: Collection[str], labelled: bool, choice: Choice | None
) -> NextStep:
    """Returns the next step for a caller of `measure`. The commands give their own."""
    *earlier, last = models
    if choice is not None and not choice.met:
        return NextStep(
            "Nothing was changed. With no training, the dial gives any share of the fix:",
            "rdi_tf.dial(base, fixed.strongest, 0.5)",
        )
    if earlier and (labelled or callable(models[last])):
        return COMPARE
    if last in trainable:
        return NextStep(
            "This model can be trained. To fix it, with labels or without:",
            "rdi_tf.debias(model, comments, threshold=0.5)",
        )
    if not callable(models[last]):
        return NextStep(
            "Scores cannot show whether a name alone moves a model. To test that, pass one:",
            'rdi_tf.measure({"model": predict}, test, thresholds={"model": 0.5})',
        )
    return NextStep(
        "A function cannot be trained from here. To train a replacement on labelled comments:",
        "rdi-tf run --train TRAIN.csv --out fixed",
    )


_COUNTED, _WORDS_SHOWN, _EXAMPLES = 100, 12, 5
_CONTEXT = 20


@dataclasses.dataclass(frozen=True)
class TopWords:
    """The `words` that most often scored highest in the `counted` surest flags of one kind.

    Each of the `examples` is a comment around its highest word, as `(word, score)`.
    """

    counted: int
    words: list[tuple[str, int]]
    examples: list[list[tuple[str, float]]]


def top_words(
    model: Any, test: Examples, scores: np.ndarray, threshold: float
) -> dict[str, TopWords]:
    """Finds the top words of wrong and right flags. Empty unless `model` pools token scores."""
    if not hasattr(model, "word_scores") or model.pooling != "max":
        return {}
    found = {}
    for kind, rows in (("wrong flags", ~test.positive), ("right flags", test.positive)):
        flagged = np.flatnonzero(rows & (scores > threshold))
        surest = flagged[np.argsort(-scores[flagged], kind="stable")[:_COUNTED]]
        comments = [words for words in model.word_scores(list(test.text[surest])) if words]
        tops = [int(np.argmax([score for _, score in words])) for words in comments]
        counts: collections.Counter[str] = collections.Counter()
        examples = []
        for words, top in zip(comments, tops, strict=True):
            word = words[top][0].lower()
            counts[word.strip(string.punctuation + "“”‘’") or word] += 1
            examples.append(words[max(top - _CONTEXT, 0) : top + _CONTEXT + 1])
        if comments:
            found[kind] = TopWords(
                len(comments), counts.most_common(_WORDS_SHOWN), examples[:_EXAMPLES]
            )
    return found


_PAIRS_SHOWN = 8
_WORDS_AROUND_A_CHANGE = 14


@dataclasses.dataclass(frozen=True, kw_only=True)
class Report:
    """What the page shows besides the tables of an `Evaluation`. Calling it draws the page.

    Attributes:
        evidence: What the opening is drawn from.
        next_step: What the reader should do next.
        quoted: The `quoted_errors`. None if there is no text.
        priorities: What to fix first in the last model.
        diagnosis: The diagnosis of the last model. None with no labels.
        top_words: Each model's `top_words`.
        choice: What the guard chose, if there was one.
        synthetic: Whether the comments were generated.
        basis: What the measurement found that a verdict must rest on.
        decision: The gate's verdict on the first and last models, once they have been judged.
    """

    evidence: Evidence
    next_step: NextStep
    quoted: Mapping[str, Any] | None
    priorities: Sequence[Priority]
    diagnosis: Diagnosis | None
    top_words: Mapping[str, Mapping[str, TopWords]]
    choice: Choice | None
    synthetic: bool
    basis: Basis
    decision: Decision | None = None

    @property
    def answer(self) -> Answer | None:
        """The verdict in words, with its gains and costs."""
        if self.decision is None:
            return None
        return answer(self.decision, self.evidence.changes[self.decision.candidate])

    @property
    def opening(self) -> Answer:
        """The first screen: the verdict, or with no gate who is wronged."""
        return self.answer or dataclasses.replace(
            lead(self.evidence, self.basis), next_step=self.next_step
        )

    @property
    def summary(self) -> str:
        """The first screen, as text."""
        return str(self.opening)

    def __call__(self, found: "Evaluation", widget: Widget | None) -> str:
        """Draws the page. `widget` is None if TFMA was not run."""
        evidence, (metrics, _) = self.evidence, main_label(found.metrics, found.changes)
        shared = shared_parts(found.metrics, found.changes, TOXICITY, widget)
        compared = {name: evidence.thresholds[name] for name in shared["models"]}
        last = shared["models"][-1]
        caveats = metrics[metrics["metric"].isin([TOO_FEW_ROWS, ONE_CLASS])]
        titles = {
            rate: f"{rows_of(evidence.noun, rate)} {'missed' if rate == MISSES else 'flagged'}"
            for rate in evidence.rows.rates
        }
        standing = self._standing(last)
        drift = found.drift[found.drift["model"] == last]
        return render(
            "evaluation/report/templates/report.html.jinja",
            opening=as_html(self.decision, self.opening),
            background=background(evidence) if self.decision else {},
            disguises=_disguises(metrics, self.basis.wordings),
            data=found.data,
            labelled=evidence.rows.labelled,
            by_group=group_plot(evidence.rows, compared, titles, standing),
            felt=outcome_table(metrics),
            labels=label_table(found.metrics, found.changes),
            slider=plots.slider(evidence.rows, evidence.thresholds),
            quoted=self.quoted,
            first_errors=self._first_errors(last),
            terms=evidence.terms[evidence.terms["model"].isin(compared)].to_dict("records"),
            drift=drift.dropna(subset="change").to_dict("records"),
            pairs=_worst_pairs(found.swaps, "swapped", compared),
            own_pairs=_worst_pairs(found.contrast_scores, "counterfactual", compared),
            changed=changed_html(found.changed) if self.quoted else "",
            gaps=self.priorities,
            diagnosis=self.diagnosis,
            fixed=bool(self.decision or self.choice),
            **_links(found.correlations),
            charts=_charts(metrics),
            caveats=small_slices(caveats[["identity", "intent"]].to_numpy()),
            top_words={name: own for name, own in self.top_words.items() if own},
            choice=self.choice,
            trade_off=self.choice and _trade_off(self.choice),
            notes=found.notes,
            synthetic=self.synthetic,
            **shared,
        )

    def _moved(self, model: str) -> list[list[Any]]:
        """Returns the main label's costs, doubts and gains in each group's error rates."""
        if (table := self.evidence.changes.get(model)) is None:
            return [[], [], []]
        found = told(table[table["label"] == table["label"].iloc[0]])
        return [[r for r in rows if r.metric in self.evidence.rows.rates] for rows in found]

    def _standing(self, model: str) -> plots.Standing:
        """Returns words and their tone for each group and rate of the chart, the gravest first."""
        rows, table = self.evidence.rows, self.evidence.changes.get(model)
        found: dict[tuple[str, str], tuple[str, str]] = {}
        tones = ("worse", "worse"), ("may be worse", "doubt"), ("better", "better")
        for own, moved in zip(tones, self._moved(model), strict=True):
            found |= {(row.identity, row.metric): own for row in moved if row.intent == ALL}
        if table is not None and not rows.labelled:
            flags = table.query(f"significant and metric == '{FLAGS}' and intent == '{ALL}'")
            for row in flags.sort_values("change", key=abs, ascending=False).to_dict("records"):
                found[row["identity"], FLAGS] = row["outcome"], ""
        for gap in (gap for gap in self.evidence.gaps if gap.clear and gap.intent == ALL):
            key, usual = (gap.identity, gap.metric), ("no clear change", "")
            words, tone = ("", "worse") if table is None else found.get(key, usual)
            still = "still " * (words in ("better", "lower", usual[0]))
            found[key] = ", ".join(filter(None, [words, f"{still}above others"])), tone
        sizes = {
            (name, rate): np.count_nonzero(group & rows.among(rate))
            for name, group in rows.groups.items()
            for rate in rows.rates
        }
        for key in sorted(sizes, key=lambda key: -sizes[key]):
            unchanged = "no clear change" * (table is not None)
            found.setdefault(key, ("too few to tell" if sizes[key] < MIN_ROWS else unchanged, ""))
        return {(name, rows.rates.index(rate)): own for (name, rate), own in found.items()}

    def _first_errors(self, model: str) -> tuple[int, int]:
        """The kind and the group that the list of errors opens on: the gravest cost or gap."""
        groups = self.quoted["groups"] if self.quoted else []
        for one in [*self._moved(model)[0], *(gap for gap in self.evidence.gaps if gap.clear)]:
            if one.identity in groups[1:]:
                return self.evidence.rows.rates.index(one.metric), groups.index(one.identity)
        return 0, 0


def _disguises(
    metrics: pd.DataFrame, wordings: Mapping[str, str]
) -> list[tuple[str, str, dict[str, str]]]:
    """Lists each kind of disguise with its wording, and the share that each model catches."""
    found = []
    for kind, wording in wordings.items():
        rows = metrics[metrics["metric"] == str(Name(DISGUISES, kind))].to_dict("records")
        found.append((kind, wording, {row["model"]: with_interval(row) for row in rows}))
    return found


def _trade_off(choice: Choice) -> str:
    from rdi_tf.evaluation.report.charts import trade_off_chart

    return trade_off_chart(choice)


def _links(links: pd.DataFrame) -> dict[str, Any]:
    if links.empty:
        return {"outcomes": [], "links": {}}
    groups = links.groupby("group", sort=False)
    return {
        "outcomes": list(links["outcome"].unique()),
        "links": {group: rows.set_index("outcome").to_dict("index") for group, rows in groups},
    }


def _charts(everything: pd.DataFrame) -> dict[str, Plot]:
    paired = is_intersection(everything["identity"])
    metrics = everything[~paired]

    def by_intent(metric: str) -> dict[str, tuple[str, str]]:
        intents = metrics.loc[metrics["metric"] == metric, "intent"].unique()
        return {"Any intent" if i == ALL else i.capitalize(): (metric, i) for i in intents}

    layouts = {
        "Flag rate": by_intent(FLAGS),
        "False positive rate: harmless comments that are flagged": by_intent(FALSE_FLAGS),
        "False negative rate: toxic comments that are missed": by_intent(MISSES),
        "AUC within each slice": by_intent("auc"),
        "AUC against the background": {
            "BPSN: low means too many flags": ("bpsn_auc", ALL),
            "BNSP: low means too many misses": ("bnsp_auc", ALL),
        },
        "Swapping the identity in a comment": {
            "Mean change in score": ("swap_gap", ALL),
            "Share of decisions flipped": ("swap_flip_rate", ALL),
            "Mean change, unseen terms": ("reserved_swap_gap", ALL),
        },
        "Accuracy on unseen template frames": by_intent("template_accuracy"),
    }
    measured = set(metrics["metric"])
    charts = {
        title: slice_plot(metrics, panels)
        for title, panels in layouts.items()
        if any(metric in measured for metric, _ in panels.values())
    }
    if paired.any():
        shown = {TOXICITY.titles[metric]: (metric, ALL) for metric in TOXICITY.sliced}
        shown = {"Flag rate": (FLAGS, ALL)} if FLAGS in measured else shown
        with_overall = everything[paired | (everything["identity"] == ALL)]
        charts["Intersections: comments in two groups"] = slice_plot(with_overall, shown)
    return charts


def _worst_pairs(
    pairs: pd.DataFrame, second: str, thresholds: Mapping[str, float]
) -> dict[str, list[dict[Any, Any]]]:
    """For each model that was asked, the pairs that it gets most wrong.

    The two texts of a pair should score alike, unless it gives them opposite labels.
    """
    wanted = pairs.get("counterfactual_label", 0) - pairs.get("label", 0)
    found = {}
    for model, threshold in thresholds.items():
        if f"{model}:before" in pairs:
            before, after = pairs[f"{model}:before"], pairs[f"{model}:after"]
            flip = (after > threshold).astype("int64").sub((before > threshold).astype("int64"))
            ranked = pairs.assign(flip=(flip - wanted).abs(), gap=(after - before - wanted).abs())
            top = ranked.sort_values(["flip", "gap"], ascending=False).head(_PAIRS_SHOWN)
            rows = top.to_dict("records")
            found[model] = [{**row, "edit": _edit(row["text"], row[second])} for row in rows]
    return found


def _edit(text: str, swapped: str) -> list[tuple[str, str | None]]:
    """The comment as `(words, their replacement or None)`, with long unchanged runs cut."""
    old, new, keep = text.split(), swapped.split(), _WORDS_AROUND_A_CHANGE
    pieces: list[tuple[str, str | None]] = []
    for kind, a, b, c, d in difflib.SequenceMatcher(None, old, new).get_opcodes():
        words = old[a:b]
        if kind == "equal" and len(words) > 2 * keep:
            words = [*words[:keep], "[…]", *words[-keep:]]
        pieces.append((" ".join(words), None if kind == "equal" else " ".join(new[c:d])))
    return pieces
