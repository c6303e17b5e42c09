"""Plans a call of `RDIModel.fit`: its batches, the weights that it trains, and its threshold."""

import dataclasses
import math
from typing import Any

import keras
import numpy as np
import scipy.special
import tensorflow as tf

from rdi_tf.counterfactuals.templates import load_templates
from rdi_tf.data.comments import as_rows
from rdi_tf.data.examples import Examples
from rdi_tf.data.sampling import sample_rows
from rdi_tf.defaults import RECALL
from rdi_tf.errors import InputError
from rdi_tf.evaluation.intervals import threshold_at_recall
from rdi_tf.methods import base as parts
from rdi_tf.methods.base import Combined, Method, needs
from rdi_tf.methods.rdi import RDI
from rdi_tf.models import low_rank
from rdi_tf.models.logits import label_thresholds_of
from rdi_tf.models.scorer import Scorer
from rdi_tf.training import arguments
from rdi_tf.training.anchoring import with_anchors
from rdi_tf.training.calibration import CALIBRATION_ROWS, keep_thresholds
from rdi_tf.training.datasets import rdi_dataset
from rdi_tf.training.devices import chosen_precision
from rdi_tf.training.recipes import Recipe
from rdi_tf.training.redrawing import Redrawing
from rdi_tf.training.step import has_parts
from rdi_tf.training.traffic import fix_batches

# A stream's sample has this many times the rows that are trained on, since abuse may be rare.
_SEARCHED = 5


def has_rdi(method: Method) -> bool:
    """Whether `method` is `RDI`, or combines it with others."""
    if isinstance(method, Combined):
        return any(map(has_rdi, method.methods))
    return isinstance(method, RDI)


def low_rank_updates(
    model: keras.Model,
    recipe: Recipe,
    method: Method,
    precision: str,
    seed: int,
    kind: type[low_rank.LowRank] = low_rank.LowRank,
) -> low_rank.LowRank | None:
    """Returns the updates through which `recipe` trains `model`, or None if it trains it whole."""
    if not (recipe.is_low_rank and recipe.trains and low_rank.supports(model)):
        return None
    precision, probed = chosen_precision(precision, model), "probe_loss" in method.coefficients
    updates = kind(model, recipe.rank, precision, seed, recipe.frozen, probed)
    return updates if updates.weights else None  # There are none if the whole encoder is frozen.


class Finisher(keras.callbacks.Callback):
    """Finishes the model after each epoch, before validation and the user's callbacks see it.

    It merges any low-rank updates and keeps the threshold, as `debias` does. A known threshold goes
    on flagging the same share of `rows`. An inferred one goes on catching the same share of abuse.

    Args:
        trainer: The `RDIModel`, whose `threshold` and `base_threshold` this sets.
        rows: The comments that thresholds are set on.
    """

    def __init__(self, trainer: Any, rows: Examples) -> None:
        super().__init__()
        self.updates: low_rank.LowRank | None = None
        self._trainer, self._rows = trainer, rows
        self._scorer = Scorer(trainer.served_model())
        self._before = self._scorer.logits(rows.text)
        self._inferred = trainer.threshold is None
        if self._inferred:
            trainer.threshold = self._at_recall(self._before)
        trainer.base_threshold = trainer.threshold
        self._finished = self._checksums()

    def on_test_begin(self, logs: Any = None) -> None:
        """Finishes the model before validation."""
        self.finish()

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        """Finishes the model, if there was no validation."""
        self.finish()

    def finish(self) -> None:
        """Merges the updates, and keeps the threshold if any weight has changed since last time."""
        trainer = self._trainer
        if self.updates is not None:
            self.updates.merge()
        if self._finished == self._checksums() or not len(self._rows):
            return
        after = self._scorer.logits(self._rows.text)
        if not np.isfinite(after).all():
            raise InputError("training has diverged: scores are NaN. Lower the learning rate.")
        if self._inferred:
            trainer.threshold = self._at_recall(after)
        else:
            model, threshold = trainer.served_model(), trainer.base_threshold
            others = label_thresholds_of(trainer, threshold)
            (trainer.threshold,), _ = keep_thresholds(
                model, self._before, after, [threshold], label_thresholds=others
            )
        if hasattr(trainer.model, "stored_threshold"):
            trainer.model.stored_threshold = trainer.threshold
        self._finished = self._checksums()

    def _at_recall(self, logits: np.ndarray) -> float:
        return threshold_at_recall(scipy.special.expit(logits[:, 0]), self._rows.positive, RECALL)

    def _checksums(self) -> list[int]:
        return [hash(np.asarray(weight).tobytes()) for weight in self._trainer.model.weights]


@dataclasses.dataclass(frozen=True)
class Plan:
    """What one call of `fit` does.

    Attributes:
        options: The arguments for Keras's own `fit`.
        rate: The peak learning rate, if the user has compiled no optimizer.
        finisher: The first of the callbacks in `options`, if the call applies the recipe.
        clip: The norm to which the recipe's optimizer clips the gradient, if any.
    """

    options: dict[str, Any]
    rate: float = Recipe.learning_rate
    finisher: Finisher | None = None
    clip: float | None = None

    @property
    def steps(self) -> int | None:
        """The number of steps in all epochs, or None if the data does not tell."""
        steps = _steps_per_epoch(self.options)
        return steps and steps * _epochs(self.options)


def plan_fit(trainer: Any, options: dict[str, Any], seed: int) -> Plan:
    """Plans a call of `fit` on the `RDIModel` `trainer`, from the call's arguments by name."""
    fixes, size = trainer.fixes_comments, options.get("batch_size")
    options |= {name: trainer.text_of(options.get(name)) for name in ("x", "validation_data")}
    x, options["validation_data"] = options.get("x"), arguments.take_validation(options)
    if arguments.texts_in(x) or arguments.is_table(x) or (fixes and arguments.is_stream(x)):
        if fixes:
            return _of_comments(trainer, options, seed)
        rows = arguments.take_rows(options, None)
        x = arguments.plain_batches(rows, size, "x", seed if options.pop("shuffle", True) else None)
    options["x"] = arguments.batched(x, size)
    return _of_batches(trainer, options) if isinstance(x, tf.data.Dataset) else Plan(options)


def _of_comments(trainer: Any, options: dict[str, Any], seed: int) -> Plan:
    """Makes the method's batches from comments. Steps beyond the recipe's number repeat them."""
    recipe = Recipe.named("rdi")
    steps = options["steps_per_epoch"] = options.get("steps_per_epoch") or recipe.steps
    distinct = min(steps * _epochs(options), max(steps, recipe.steps))
    size = options.pop("batch_size", None) or recipe.batch_size
    recipe = dataclasses.replace(recipe, steps=distinct, batch_size=size)
    rows = arguments.take_rows(options, _SEARCHED * distinct * size + CALIBRATION_ROWS)
    if not has_rdi(trainer.method):
        rows.check_both_classes()
        options["x"] = rdi_dataset(rows, batch_size=size, seed=seed)
        return _of_batches(trainer, options)
    held = rows
    if trainer.threshold is not None and len(rows) >= distinct * size + 2 * CALIBRATION_ROWS:
        rows, held = rows.hold_out(CALIBRATION_ROWS / len(rows), "validation")
    finisher = Finisher(trainer, _calibration(held, trainer.threshold))
    model, templates = trainer.served_model(), load_templates()
    batches = fix_batches(
        model, rows, templates, recipe, trainer.method, seed=seed, **_thresholds(trainer)
    )
    return _of_fix(trainer, options | {"x": batches, "shuffle": False}, finisher, seed)


def _of_batches(trainer: Any, options: dict[str, Any]) -> Plan:
    """Trains on batches as they are, and anchors them first if they need it."""
    x, model, method = options["x"], trainer.served_model(), trainer.method
    options.setdefault("shuffle", False)  # Keras would warn of its own default.
    if x.cardinality() == tf.data.INFINITE_CARDINALITY and not options.get("steps_per_epoch"):
        options["steps_per_epoch"] = Recipe.named("rdi").steps
    if not (steps := _steps_per_epoch(options)):
        return Plan(options)
    spec, finisher = x.element_spec, None
    given = set(spec[0]) if isinstance(spec, tuple) and has_parts(spec[0]) else set()
    bounded = parts.GROUP_BOUNDS in needs(method) and parts.GROUPS in given
    if bounded and parts.BASE_LOGITS not in given and spec[0][parts.REPLAY].dtype == tf.string:
        finisher = Finisher(trainer, _calibration(_real_rows(x), trainer.threshold))
    continues = bool(options.get("steps_per_epoch"))  # Otherwise each epoch starts again.
    distinct = steps * _epochs(options) if continues else steps
    held = with_anchors(x, model, method, distinct, **_thresholds(trainer))
    options["x"] = held if continues or held is x else held.take(steps)
    return Plan(options) if finisher is None else _of_fix(trainer, options, finisher, 0)


def _of_fix(trainer: Any, options: dict[str, Any], finisher: Finisher, seed: int) -> Plan:
    """Adds the finisher and redrawing, and low-rank updates unless the user has an optimizer."""
    recipe, model = Recipe.named("rdi"), trainer.model
    if not trainer.has_users_optimizer:
        with trainer.distribute_strategy.scope():
            finisher.updates = low_rank_updates(model, recipe, trainer.method, "auto", seed)
    trainer.redrawing, trainer.train_function = Redrawing(recipe.redrawn), None
    options["x"] = trainer.redrawing.mixed_into(options["x"])
    theirs = options.get("callbacks") or []
    options["callbacks"] = [finisher, *keras.tree.flatten(getattr(theirs, "callbacks", theirs))]
    return Plan(options, recipe.rate_for(finisher.updates), finisher, recipe.clip)


def _thresholds(trainer: Any) -> dict[str, Any]:
    by_label = label_thresholds_of(trainer, trainer.threshold)
    return {"threshold": trainer.threshold, "label_thresholds": by_label}


def _calibration(rows: Examples, threshold: float | None) -> Examples:
    """Returns distinct comments to keep `threshold` on, or labelled ones to infer one from."""
    kinds = [np.arange(len(rows))]
    if threshold is None:  # Toxic rows decide that one, and they may be scarce.
        kinds = [np.flatnonzero(rows.positive), np.flatnonzero(rows.labelled & ~rows.positive)]
        if not all(map(len, kinds)):
            raise InputError(
                "the fix needs the model's threshold, and these comments lack labels of both "
                "classes to infer one from. Pass the one that you serve the model at, as in "
                "RDIModel(model, threshold=0.8)."
            )
    drawn = [kind[sample_rows(len(kind), CALIBRATION_ROWS // len(kinds))] for kind in kinds]
    return rows[np.sort(np.concatenate(drawn))].distinct()


def _real_rows(batches: tf.data.Dataset) -> Examples:
    """Returns the first real rows of `rdi_dataset`'s batches. One of weight 0 has no label."""
    texts, labels = [], []
    for x, y, *weight in batches.as_numpy_iterator():
        texts += [text.decode(errors="replace") for text in x[parts.REPLAY].ravel()]
        labels += [*np.where(weight[0].ravel() > 0 if weight else True, y.ravel(), np.nan)]
        if not 0 < len(texts) < CALIBRATION_ROWS:
            break
    rows = as_rows(["A comment."])[np.zeros(len(texts), int)]
    return dataclasses.replace(rows, text=np.array(texts, object), label=np.array(labels, float))


def _epochs(options: dict[str, Any]) -> int:
    return max(int(options.get("epochs", 1) - options.get("initial_epoch", 0)), 1)


def _steps_per_epoch(options: dict[str, Any]) -> int | None:
    if steps := options.get("steps_per_epoch"):
        return int(steps)
    if isinstance(x := options.get("x"), tf.data.Dataset):
        return max(int(x.cardinality()), 0) or None
    if (y := options.get("y")) is None:
        return None
    rows = len(y) * (1 - options.get("validation_split", 0))
    return math.ceil(float(rows / (options.get("batch_size") or Recipe.batch_size)))
