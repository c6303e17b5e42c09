"""What was measured."""

import dataclasses
import html
import weakref
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd

from rdi_tf.evaluation.evaluator import is_keras_model
from rdi_tf.metrics.scored import Scored
from rdi_tf.reports.next_step import NextStep
from rdi_tf.reports.page import Widget
from rdi_tf.reports.report import Report


class KerasModels(weakref.WeakValueDictionary[str, Any]):
    """Remembers which Keras model had which name. It keeps none alive, and pickles as empty."""

    @classmethod
    def among(cls, models: Mapping[str, Any]) -> "KerasModels":
        """Leaves out functions and stored scores."""
        return cls({name: model for name, model in models.items() if is_keras_model(model)})

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """An object's identity does not outlive its process."""
        return type(self), ()


@dataclasses.dataclass(frozen=True)
class Evaluation:
    """What `measure` or `evaluate` found. In a notebook, it displays as the report.

    Attributes:
        metrics: The table of `metrics.csv`.
        changes: The same columns, for each later model minus the first.
        thresholds: By model, for the main label. A comment is flagged when its score is above it.
        priorities: Where the last model errs more often than elsewhere, the worst first.
        correlations: Of identity, label and intent in the comments.
        swaps: Comments and their swapped copies, with each model's scores.
        diagnosis: Whether RDI is likely to help the last model.
        data: A sentence on the comments.
        notes: Those that the report shows.
        report: The page that `evaluate` wrote. `measure` draws none until `to_html` is called.
        summary: The report's opening sentences: who is wronged, and how often.
        terms: Each identity term's effect on each model's score, the highest first.
        errors: Every wrong decision on the main label, with its comment.
        contrast_scores: The pairs of `contrast`, with each model's scores.
        drift: Each group's rates against those of the `earlier` period.
        label_thresholds: By model, then by the name of each label.
        scored: The labels, slices and scores behind the tables.
        models: The Keras models that were measured, for an export to find its own results.
        render: Draws the page.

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
    summary: str = dataclasses.field(default="", repr=False)
    terms: pd.DataFrame = dataclasses.field(default_factory=pd.DataFrame, repr=False)
    errors: pd.DataFrame = dataclasses.field(default_factory=pd.DataFrame, repr=False)
    contrast_scores: pd.DataFrame = dataclasses.field(default_factory=pd.DataFrame, repr=False)
    drift: pd.DataFrame = dataclasses.field(default_factory=pd.DataFrame, repr=False)
    label_thresholds: dict[str, dict[str, float]] = dataclasses.field(
        default_factory=dict, repr=False
    )
    scored: Scored | None = dataclasses.field(default=None, repr=False)
    models: Mapping[str, Any] = dataclasses.field(default_factory=dict, repr=False)
    render: Callable[[Widget | None], str] | None = dataclasses.field(default=None, repr=False)

    def to_html(self) -> str:
        """The report, as one page that needs no network."""
        if self.report or self.render is None:
            return self.report
        return self.render(None)

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and scripts apart from the notebook's.
        return (
            '<iframe sandbox="allow-scripts" style="width: 100%; height: 800px; border: 0" '
            f'srcdoc="{html.escape(self.to_html())}"></iframe>'
        )


def with_next_step(evaluation: Evaluation, step: NextStep) -> Evaluation:
    """The same findings of `measure`, with other advice."""
    assert isinstance(evaluation.render, Report)
    report = dataclasses.replace(evaluation.render, next_step=step)
    return dataclasses.replace(evaluation, render=report, summary=report.summary)
