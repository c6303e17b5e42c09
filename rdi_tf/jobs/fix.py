"""The one job behind `rdi-tf debias` and `rdi-tf run`: load, fix, measure, gate and write.

Inputs are checked before any framework is imported, so most imports here are late.
"""

import abc
import dataclasses
import importlib.metadata
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rdi_tf._version import __version__
from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.examples import Examples
from rdi_tf.data.sampling import Splits
from rdi_tf.data.write import write_table
from rdi_tf.errors import InputError
from rdi_tf.evaluation.catalog import TOXICITY, Wording
from rdi_tf.evaluation.choice import Choice
from rdi_tf.evaluation.evaluation import Evaluation, with_next_step
from rdi_tf.evaluation.measure import measure
from rdi_tf.evaluation.report.report import NextStep
from rdi_tf.evaluation.report.words import INTENT_CAVEAT
from rdi_tf.evaluation.results import read_results
from rdi_tf.jobs import flags
from rdi_tf.jobs.gate import rules_in
from rdi_tf.jobs.run_folder import INTENT, SUMMARY, TRADE_OFF, Run
from rdi_tf.storage import files, folders
from rdi_tf.training.cluster import Cluster

if TYPE_CHECKING:
    from rdi_tf.training.debiasing import Debiased

_PACKAGES = ("tensorflow-text", "keras", "keras-hub", "tensorflow-model-analysis")


@dataclasses.dataclass(frozen=True)
class Outcome:
    """What the terminal shows of a finished job.

    Attributes:
        metrics: The table of `metrics.csv`.
        changes: The table of `changes.csv`.
        wording: What the task calls its metrics.
        export: The path of the model to serve, if the gate allowed one.
        remarks: Further sentences for the user.
        summary: The verdict.
        status: The exit status.
    """

    metrics: pd.DataFrame
    changes: pd.DataFrame
    wording: Wording
    export: str | None
    remarks: list[str]
    summary: str
    status: int


class Fix(abc.ABC):
    """Fixes one model, in a folder from which a stopped job can resume.

    A subclass says where the model and the rows come from, and how the result is written.

    Attributes:
        settings: The command's flags.
        inputs: A fingerprint of all that decides the result, by the name that messages give it.
        templates: The source of counterfactuals.
        splits: The training, validation and test rows.
        model: What `load` returned, until the subclass lets go of it.
    """

    inputs: dict[str, Any]
    templates: Templates
    splits: Splits
    model: Any
    wording: Wording = TOXICITY

    def __init__(self, settings: Any, cluster: Cluster, synthetic: bool) -> None:
        self.settings, self._cluster, self._synthetic = settings, cluster, synthetic

    def carry_out(self, run: Run) -> Outcome:
        """Does whatever `run` still lacks."""
        settings = self.settings
        progress = run.progress(self.inputs, settings.overwrite)
        run.tidy()
        if progress == "finished":
            return self.outcome(run, ["This run was already finished, so nothing was changed."])
        folders.create(run.folder)
        if progress == "new" or not run.is_whole:
            from rdi_tf.scoring.beam import pipeline_options

            pipeline_options(settings.beam_options)
            if config := getattr(settings, "config", None):
                rules_in(config)
            if progress == "begun":
                run.resume(settings.recipe.fingerprint)
            with self._cluster.together():
                self.model = self.load()  # Before an earlier draft goes, since it may be in there.
                if progress == "new":
                    run.begin(self.inputs, settings.recipe.fingerprint)
                self._cluster.meet()
                self.train(run)
            self._conclude(run)
        run.finish()
        return self.outcome(run, [])

    def train(self, run: Run) -> None:
        """Records how the job trains, then trains the intent model and the fix."""
        from rdi_tf.training.devices import chosen_precision, training_devices
        from rdi_tf.training.fitting import objective

        settings, recipe = self.settings, self.settings.recipe
        devices = training_devices(self._cluster.strategy)
        print(f"Training on: {devices.name}.", *filter(None, [devices.warning]), file=sys.stderr)
        if "precision" not in run.facts:  # A resumed job keeps the precision that it began with.
            run.note(precision=chosen_precision(settings.shared_precision, self.model))
        method = {"name": settings.method, **objective(recipe).get_config()}
        run.note(device=devices.name, method=method, recipe=dataclasses.asdict(recipe))

        def intent(path: Path) -> None:
            model = self.intent_model()
            if self.templates.has_reserved:
                accuracy = model.reserved_accuracy(self.templates, seed=settings.seed)
                run.facts["intent_accuracy"] = accuracy
            model.save(path)

        # The intent model comes first: it is quick, and may need a download that could fail.
        if self.lacks_intent:
            run.cached(INTENT, intent)
        self.fix(run)

    def runtime(self, run: Run, stage: str) -> dict[str, Any]:
        """The arguments of `train` and `debias` that say how and where a stage runs."""
        from rdi_tf.training.checkpoint import Checkpoint

        seconds = self.settings.checkpoint_seconds if self._cluster.is_chief else None
        return {
            "checkpoint": Checkpoint(run.state / f"{stage}.npz", seconds),
            "precision": run.facts["precision"],
            "strategy": self._cluster.strategy,
            "progress": True,
        }

    def with_intent(self, run: Run) -> dict[str, Any]:
        """The argument that gives `debias` or `measure` the job's intent model, if it has one."""
        return {"intent_classifier": run.load(INTENT)} if self.lacks_intent else {}

    def record(self, run: Run, name: str, fixed: "Debiased") -> None:
        """Stores the losses of the model called `name`, and the guard's choice."""
        run.facts["losses"][name] = fixed.losses
        run.note(guard=fixed.choice and {"budget": fixed.choice.budget})
        if fixed.choice:
            write_table(fixed.choice.curve, run.draft / TRADE_OFF)

    def _conclude(self, run: Run) -> None:
        """Measures and gates the models, writes what the verdict allows, and seals the draft."""
        import tensorflow as tf

        settings, facts, options = self.settings, run.facts, self.with_intent(run)
        if guard := facts["guard"]:
            choice = Choice(guard["budget"], pd.read_csv(run.draft / TRADE_OFF), guard.get("dial"))
            guard |= {"met": choice.met, "summary": choice.summary}
            options["choice"] = choice
        if any(facts["label_thresholds"].values()):
            options["label_thresholds"] = facts["label_thresholds"]
        notes = [INTENT_CAVEAT] if self.lacks_intent else []
        if (accuracy := facts["intent_accuracy"]) is not None:
            notes.append(f"On unseen template sentences it is right {accuracy:.1%} of the time.")
        options |= {"notes": notes, "synthetic": self._synthetic, "seed": settings.seed}
        options |= {"tfma": not settings.no_tfma, "beam_options": settings.beam_options}
        evaluation = self.evaluate(run, progress=True, **options)
        run.note(status=evaluation.decision.status if evaluation.decision else 0)
        self.write(run, evaluation)
        run.note()
        run.seal(
            {
                "settings": flags.recorded(settings),
                "inputs": self.inputs,
                "synthetic": self._synthetic,
                "rows": {name: len(part) for name, part in self.splits.parts.items()},
                **facts,
                "seconds": round(facts["seconds"]),
                # TensorFlow's package has several names, so the module is asked.
                "versions": {"rdi_tf": __version__, "tensorflow": tf.__version__}
                | {name: importlib.metadata.version(name) for name in _PACKAGES},
            }
        )

    def outcome(self, run: Run, remarks: list[str]) -> Outcome:
        """Reads a finished job's results from its folder."""
        out = run.folder
        metrics, changes = (read_results(out / f"{name}.csv") for name in ("metrics", "changes"))
        summary = (out / SUMMARY).read_text(encoding="utf-8") if (out / SUMMARY).is_file() else ""
        status = run.record.get("status", 0)
        return Outcome(metrics, changes, self.wording, self.served(run), remarks, summary, status)

    @property
    def lacks_intent(self) -> bool:
        """Whether a model must predict intent, because a validation or test row has none."""
        return not (all(self.splits.validation.intent) and all(self.splits.test.intent))

    @abc.abstractmethod
    def load(self) -> Any:
        """Loads and checks the model that the job starts from."""

    @abc.abstractmethod
    def intent_model(self) -> Any:
        """Trains or loads an `IntentClassifier`."""

    @abc.abstractmethod
    def fix(self, run: Run) -> None:
        """Calls `debias`, and notes the thresholds of the old and the new model."""

    @abc.abstractmethod
    def evaluate(self, run: Run, **options: Any) -> Evaluation:
        """Writes the results and any verdict into the draft. `options` are those of `judge`."""

    @abc.abstractmethod
    def write(self, run: Run, evaluation: Evaluation) -> None:
        """Writes the new model into the draft, if the verdict allows it."""

    @abc.abstractmethod
    def served(self, run: Run) -> str | None:
        """Returns the path of the model that a finished job wrote for serving, if it wrote one."""


def judge(
    models: Mapping[str, Any],
    test: Examples,
    out: Path,
    config: str | None,
    *,
    tfma: bool,
    beam_options: str | None,
    next_step: NextStep | None = None,
    **options: Any,
) -> Evaluation:
    """Measures `models`, gates the last against the first, and writes all the results to `out`."""
    found = measure(models, test, **options)
    if next_step:
        found = with_next_step(found, next_step)
    if len(models) > 1:
        found = found.judged(rules_in(config))
    return found.save(out, tfma=tfma, beam_options=beam_options)


# The largest encoder that the intent model may copy, in layers times width squared: a 12-layer
# MiniLM. BERT-base is four times that.
_SMALL_ENCODER = 12 * 384**2


def intent_encoder(model: Any, otherwise: str) -> Any:
    """Chooses what the intent model starts from: `model` if it has a small encoder."""
    from rdi_tf.models.classifier import TextClassifier

    if not isinstance(model, TextClassifier):
        return otherwise
    size = model.backbone.num_layers * model.backbone.hidden_dim**2
    return model if size <= _SMALL_ENCODER else otherwise


def load_for(path: Any, rows: Examples) -> Any:
    """Loads a classifier of text, with its outputs in the order of the labels of `rows`."""
    from rdi_tf.models.loading import load_text_model
    from rdi_tf.models.logits import for_labels, labels_of

    model = load_text_model(path)
    try:
        return for_labels(model, rows.labels_among(labels_of(model)))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def with_chosen_label(rows: Examples, model: Any) -> Examples:
    """Lets the label in `MODEL#LABEL` pick the main output, in place of the column's name."""
    chosen = model and files.split_label(str(model))[1]
    return dataclasses.replace(rows, label_column="") if chosen else rows


# Labels are taken for logged scores if most of at least so many different fractions are this close
# to an output. That allows for rounding to two places, and for a few comments that were cut short.
_FEWEST_FRACTIONS, _MOST_FRACTIONS, _CLOSE, _MOST = 10, 50, 0.011, 0.8


def refuse_logged_scores(model: Any, rows: Examples) -> None:
    """Refuses labels that are the model's own scores, by which every change would be an error."""
    from rdi_tf.models.scorer import Scorer

    for labels in rows.labels.T:
        fractions = np.flatnonzero(np.abs(labels - 0.5) < 0.5 - 2 * _CLOSE)
        places = np.sort(fractions[np.unique(labels[fractions], return_index=True)[1]])
        if len(places := places[:_MOST_FRACTIONS]) < _FEWEST_FRACTIONS:
            continue
        close = np.abs(Scorer(model).label_scores(rows.text[places]).T - labels[places]) < _CLOSE
        if close.mean(axis=1).max() >= _MOST:
            raise InputError(
                f"{rows.source}: its labels are this model's own scores, so they cannot show its "
                "errors. Name a column of people's labels with --label-column. For none, give "
                "rdi-tf debias --label-column ''."
            )
