"""What was measured."""

import dataclasses
import html
import weakref
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.data.examples import Examples
from rdi_tf.evaluation.evaluator import is_keras_model
from rdi_tf.reports.page import Widget


@dataclasses.dataclass(frozen=True)
class Scored:
    """What TFMA is run on: rows without their text, and each model's scores of them."""

    positive: np.ndarray
    members: pd.DataFrame
    intent: np.ndarray
    scores: Mapping[str, np.ndarray]

    @classmethod
    def of(cls, rows: Examples, scores: Mapping[str, np.ndarray]) -> "Scored":
        """Takes the labels and both attributes of `rows`."""
        return cls(rows.positive, rows.members, rows.intent, scores)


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
        thresholds: By model. A comment is flagged when its score is above it.
        priorities: Where the last model errs more often than elsewhere, the worst first.
        correlations: Of identity, label and intent in the comments.
        swaps: Comments and their swapped copies, with each model's scores.
        diagnosis: Whether RDI is likely to help the last model.
        data: A sentence on the comments.
        notes: Those that the report shows.
        report: The page that `evaluate` wrote. `measure` draws none until `to_html` is called.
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
