"""The result of `measure`, and how it is written as tables, TFMA's output and a page."""

import dataclasses
import html
import os
import re
import shutil
import weakref
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from rdi_tf.data.examples import Examples
from rdi_tf.data.write import write_table
from rdi_tf.defaults import EVENT_FILE
from rdi_tf.errors import InputError
from rdi_tf.evaluation.gate import Decision, Rules, decide
from rdi_tf.evaluation.gate_config import rules_in
from rdi_tf.evaluation.report.answer import Answer
from rdi_tf.evaluation.report.gate import FILES, write_decision
from rdi_tf.evaluation.report.page import Widget
from rdi_tf.evaluation.report.report import COMPARE, GATE, Report
from rdi_tf.evaluation.results import Scored
from rdi_tf.evaluation.review import Review
from rdi_tf.evaluation.scores import is_keras_model
from rdi_tf.storage.folders import write_text
from rdi_tf.storage.mirror import mirrored


class KerasModels(weakref.WeakValueDictionary[str, Any]):
    """Remembers which Keras model had which name. It keeps none alive, and pickles as empty."""

    @classmethod
    def among(cls, models: Mapping[str, Any]) -> "KerasModels":
        """Keeps the Keras models among `models`, and not functions or stored scores."""
        return cls({name: model for name, model in models.items() if is_keras_model(model)})

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """Pickles as empty, since the models do not exist in another process."""
        return type(self), ()


@dataclasses.dataclass(frozen=True)
class Evaluation:
    """What `measure` or `evaluate` found. In a notebook, it displays as the report.

    Attributes:
        metrics: The table of `metrics.csv`.
        changes: The same columns, for each later model minus the first.
        thresholds: By model, for the main label. A comment is flagged when its score is above it.
        priorities: Where the last model errs more often than elsewhere, the worst first.
        correlations: The correlations of identity, label and intent in the comments.
        swaps: Comments and their swapped copies, with each model's scores.
        diagnosis: Whether RDI is likely to help the last model.
        data: A sentence on the comments.
        notes: The notes that the report shows.
        report: The page that `evaluate` wrote. `measure` draws none until `to_html` is called.
        terms: Each identity term's effect on each model's score, the highest first.
        errors: Every wrong decision on the main label, with its comment.
        contrast_scores: The pairs of `contrast`, with each model's scores.
        drift: Each group's rates against those of the `earlier` period.
        changed: The comments that only one of the first and last models flags.
        label_thresholds: By model, then by the name of each label.
        further_thresholds: By model, then by the name that the tables give each threshold.
        scored: The labels, slices and scores behind the tables.
        test: The comments of `scored`, in its order.
        models: The Keras models that were measured, for an export to find its own results.
        render: Draws the page, from this evaluation and any TFMA widget.

    Example:
        >>> scores = {"length": [min(len(text) / 100, 1) for text in test.text]}
        >>> evaluation = rdi_tf.measure(scores, test, thresholds={"length": 0.5})
        >>> list(evaluation.metrics)
        ['model', 'identity', 'intent', 'metric', 'value', 'low', 'high', 'n']
    """

    metrics: pd.DataFrame
    changes: pd.DataFrame
    thresholds: dict[str, float]
    priorities: pd.DataFrame = dataclasses.field(default_factory=pd.DataFrame, repr=False)
    correlations: pd.DataFrame = dataclasses.field(default_factory=pd.DataFrame, repr=False)
    swaps: pd.DataFrame = dataclasses.field(default_factory=pd.DataFrame, repr=False)
    diagnosis: str = ""
    data: str = ""
    notes: Sequence[str] = dataclasses.field(default=(), repr=False)
    report: str = dataclasses.field(default="", repr=False)
    _: dataclasses.KW_ONLY
    terms: pd.DataFrame = dataclasses.field(default_factory=pd.DataFrame, repr=False)
    errors: pd.DataFrame = dataclasses.field(default_factory=pd.DataFrame, repr=False)
    contrast_scores: pd.DataFrame = dataclasses.field(default_factory=pd.DataFrame, repr=False)
    drift: pd.DataFrame = dataclasses.field(default_factory=pd.DataFrame, repr=False)
    changed: pd.DataFrame = dataclasses.field(default_factory=pd.DataFrame, repr=False)
    label_thresholds: dict[str, dict[str, float]] = dataclasses.field(
        default_factory=dict, repr=False
    )
    further_thresholds: dict[str, dict[str, float]] = dataclasses.field(
        default_factory=dict, repr=False
    )
    scored: Scored | None = dataclasses.field(default=None, repr=False)
    test: Examples | None = dataclasses.field(default=None, repr=False)
    models: Mapping[str, Any] = dataclasses.field(default_factory=dict, repr=False)
    render: Callable[..., str] | None = dataclasses.field(default=None, repr=False)

    @property
    def summary(self) -> str:
        """The report's opening sentences: who is wronged, and how often."""
        return self.render.summary if isinstance(self.render, Report) else ""

    @property
    def decision(self) -> Decision | None:
        """The gate's verdict and its checks, once the models have been `judged`."""
        return self.render.decision if isinstance(self.render, Report) else None

    @property
    def answer(self) -> Answer | None:
        """That verdict in words, with its main gains and costs."""
        return self.render.answer if isinstance(self.render, Report) else None

    def judged(
        self, rules: Rules | str | os.PathLike[str] | None = None, **terms: Any
    ) -> "Evaluation":
        """Decides whether the last model may replace the first.

        Args:
            rules: The limits, or the path of a gate's config. Default: the default gate's.
            **terms: Other fields of `Basis`, such as `confidence` and `skip_small`.

        Returns:
            This evaluation with its `decision`, which the page then opens with.
        """
        if not isinstance(self.render, Report) or len(self.thresholds) < 2:
            raise InputError("only a measurement of two or more text classifiers can be judged.")
        rules = rules if isinstance(rules, Rules) else rules_in(rules)
        old, *_, new = self.thresholds
        basis = dataclasses.replace(self.render.basis, rules=rules, **terms)
        decision = decide(self.metrics, self.changes, old, new, **vars(basis))
        return with_report(self, decision=decision)

    def to_html(self) -> str:
        """The report, as one page that needs no network."""
        if self.report or self.render is None:
            return self.report
        return self.render(self, None)

    def save(
        self, out: str | os.PathLike[str], *, tfma: bool = True, beam_options: str | None = None
    ) -> "Evaluation":
        """Writes `report.html`, `report.md`, `summary.txt`, the tables and `tfma/` into `out`.

        Once the models have been `judged`, it writes the gate's files too, and for comments with
        no labels a `review.csv`. Files of the same names are replaced.

        With `tfma=False`, TFMA is not imported, and the page lacks its widget.
        `beam_options` are Apache Beam's pipeline options for TFMA, as on a command line.

        Returns:
            This evaluation, with the page as its `report`.
        """
        check_beam_options(beam_options, tfma)
        found, tables = self, further_tables(self)
        if getattr(self.render, "next_step", None) == COMPARE and not self.decision:
            found = with_report(self, next_step=GATE)
        return write_evaluation(found, out, tfma=tfma, tables=tables, beam_options=beam_options)

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and scripts apart from the notebook's.
        return (
            '<iframe sandbox="allow-scripts" style="width: 100%; height: 800px; border: 0" '
            f'srcdoc="{html.escape(self.to_html())}"></iframe>'
        )


def with_report(evaluation: Evaluation, **changes: Any) -> Evaluation:
    """Returns the same evaluation with other values for some fields of its `Report`."""
    assert isinstance(evaluation.render, Report)
    report = dataclasses.replace(evaluation.render, **changes)
    return dataclasses.replace(evaluation, render=report, report="")


def without_comments(evaluation: Evaluation) -> Evaluation:
    """Drops users' text, for results that go to CI. Errors keep their row numbers."""
    found = with_report(evaluation, quoted=None, top_words={})
    errors = found.errors.drop(columns="text", errors="ignore")
    return dataclasses.replace(
        found, errors=errors, test=None, swaps=found.swaps[:0], changed=found.changed[:0]
    )


SUMMARY = "summary.txt"


def check_beam_options(beam_options: str | None, tfma: bool) -> None:
    """Refuses, before any model is scored, options that could not be honoured."""
    if beam_options is None:
        return
    if not tfma:
        raise InputError("`beam_options` are for TFMA, and `tfma` is False; pass only one of them.")
    from rdi_tf.scoring.beam import pipeline_options

    pipeline_options(beam_options)


def write_evaluation(
    evaluation: Evaluation,
    out: str | os.PathLike[str],
    *,
    tfma: bool,
    tables: Mapping[str, pd.DataFrame] | None = None,
    **tfma_options: Any,
) -> Evaluation:
    """Writes `metrics.csv`, `changes.csv`, `report.html`, and `NAME.csv` for any other `tables`.

    With `tfma`, it also writes `tfma/`, for which `tfma_options` go to `run_tfma`. Any summary goes
    in `summary.txt`, and any verdict in the gate's files.

    Returns:
        The evaluation, with the page as its `report`.
    """
    assert evaluation.scored is not None
    assert evaluation.render is not None
    tables = {"metrics": evaluation.metrics, "changes": evaluation.changes, **(tables or {})}
    with mirrored(out) as folder:
        remove_tfma_output(folder)
        for name in FILES if (folder / "gate.json").exists() else ():
            (folder / name).unlink(missing_ok=True)  # That verdict was on other results.
        widget = _write_tfma(folder, evaluation, tfma_options) if tfma else None
        if evaluation.decision and evaluation.answer:
            write_decision(evaluation.decision, evaluation.answer, folder)
        for name, table in tables.items():
            write_table(table, folder / f"{name}.csv")
        if summary := evaluation.summary:
            write_text(folder / SUMMARY, f"{summary}\n")
        if isinstance(evaluation.render, Report) and not evaluation.decision:
            write_text(folder / "report.md", evaluation.render.opening.markdown)
        page = evaluation.render(evaluation, widget)
        write_text(folder / "report.html", page)
        if needs_review(evaluation):
            Review.of(evaluation).save(folder)
    return dataclasses.replace(evaluation, report=page)


def needs_review(evaluation: Evaluation) -> bool:
    """Whether two models were judged without labels, on comments that a person could label."""
    decision, test = evaluation.decision, evaluation.test
    return bool(decision and not decision.labelled and test is not None and any(test.text))


def further_tables(evaluation: Evaluation) -> dict[str, pd.DataFrame]:
    """Returns the tables that `measure` filled, by the names of their files."""
    assert evaluation.scored is not None
    tables = {"terms": evaluation.terms}
    if evaluation.scored.labelled:
        tables["errors"] = evaluation.errors
    if not evaluation.contrast_scores.empty:
        tables["contrast_scores"] = evaluation.contrast_scores
    if len(evaluation.thresholds) > 1 and len(evaluation.changed.columns):
        tables["changed"] = evaluation.changed
    if not evaluation.drift.empty:
        tables["drift"] = evaluation.drift
    return tables


def remove_tfma_output(folder: Path) -> None:
    """Removes what an earlier evaluation left in `tfma/`, which would pass for this one's."""
    for event in list(folder.glob(f"tfma/*/{EVENT_FILE}")):
        shutil.rmtree(event.parent)
        if not any((folder / "tfma").iterdir()):
            (folder / "tfma").rmdir()


def _write_tfma(folder: Path, evaluation: Evaluation, options: Mapping[str, Any]) -> Widget:
    from rdi_tf.evaluation import tfma

    rows, inputs = evaluation.scored, {}
    assert rows is not None
    options = options if rows.labelled else {**options, "config_name": "flag_rates"}
    for number, (name, scores) in enumerate(rows.scores.items(), 1):
        target = folder / "tfma" / folder_name(name, number)
        columns = scores, rows.positive, rows.members, rows.intent
        cut, further = evaluation.thresholds[name], evaluation.further_thresholds.get(name)
        result = tfma.run_tfma(*columns, cut, target, further=further, **options)
        inputs[name] = tfma.widget_input(result)
        tfma.point_tensorboard_at(target)
    if evaluation.decision:
        write_validations(evaluation.decision, list(rows.scores), folder)
    return Widget(inputs, tfma.widget_script(), tfma.has_fairness_indicators() or not rows.labelled)


def write_validations(decision: Decision, models: Sequence[str], folder: Path) -> None:
    """Stores the verdict for TFMA's loader, under both of the `models` that it is about."""
    from rdi_tf.evaluation.tfma import write_validation

    for name in (decision.baseline, decision.candidate):
        write_validation(decision, folder / "tfma" / folder_name(name, models.index(name) + 1))


def folder_name(name: str, number: int) -> str:
    """Returns the name of a model's folder: its own, if that is safe in a path."""
    if re.fullmatch(r"\w[\w.+ -]{0,99}", name):
        return name
    return "_".join([*re.findall(r"\w+", name[:60]), f"({number})"])
