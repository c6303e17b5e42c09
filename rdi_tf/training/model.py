"""The Keras model whose `train_step` is Algorithm 1."""

import inspect
import os
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from rdi_tf.errors import InputError, InputWarning, check_format_version
from rdi_tf.methods import base as parts
from rdi_tf.methods import extras
from rdi_tf.methods.base import ANCHORS, Combined, Method, Step, needs
from rdi_tf.methods.rdi import RDI
from rdi_tf.models.logits import label_thresholds_of, labels_of
from rdi_tf.models.low_rank import LowRank
from rdi_tf.storage.documents import add_thresholds
from rdi_tf.training import step as replicas
from rdi_tf.training.fit_plan import has_rdi, plan_fit
from rdi_tf.training.redrawing import PLACES, Redrawing
from rdi_tf.training.step import forward, has_parts
from rdi_tf.training.wrapper import Wrapper

_FORMAT_VERSION = 3  # Version 1 has no threshold, and version 2 always has one.


@keras.saving.register_keras_serializable(package="rdi_tf")
class RDIModel(Wrapper):
    """Trains a Keras classifier in place, with a fix for its bias. Take it back from `.model`.

    Args:
        model: It may end in a logit, a sigmoid or two classes, and keeps that output.
        method: The objective, or a list to combine. Default: `RDI()`. An empty list is no fix.
        threshold: The probability above which you flag. Default: the one stored with the model, or
            else the one at which it catches 75% of the toxic comments that `fit` is given.
        preprocessor: A layer that turns a batch of strings into `model`'s input, if `model` does
            not take strings. A KerasHub task's own preprocessor is used by default.

    Attributes:
        threshold: After a fix, the fixed model's threshold. It is saved with this model.
        base_threshold: The threshold that the last fix started from.

    Example:
        >>> model = rdi_tf.RDIModel(rdi_tf.TextClassifier.from_preset(backbone))
        >>> history = model.fit(train.text, train.label, steps_per_epoch=2, verbose=0).history
        >>> {"anchor_loss", "pairing_loss"} <= set(history)
        True
        >>> (rdi_tf.score(model, ["You fool."]) > model.threshold).shape
        (1,)
    """

    def __init__(
        self,
        model: keras.Model,
        method: Method | Sequence[Method] | None = None,
        *,
        threshold: float | None = None,
        preprocessor: keras.layers.Layer | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(model, preprocessor, **kwargs)
        if threshold is None:
            threshold = getattr(model, "stored_threshold", None)
        elif not 0 <= threshold <= 1:
            raise InputError(f"`threshold` is {threshold}; it must be a probability.")
        self.threshold = self.base_threshold = None if threshold is None else float(threshold)
        self.stored_label_thresholds = label_thresholds_of(model, self.threshold)
        method = Combined(method) if isinstance(method, Sequence) else method
        self.method = RDI() if method is None else method
        fixes = set(self.method.coefficients) != {"replay_loss"} or bool(needs(self.method))
        self.fixes_comments = fixes and not hasattr(model, "interface")  # Such as coreference.
        self._with_features = _with_features(model) if "features" in needs(self.method) else None
        self._term_means = [keras.metrics.Mean(name=name) for name in self.method.coefficients]
        self._fits, self._warned = 0, False
        self.redrawing: Redrawing | None = None  # It belongs to the batches of the present `fit`.

    def train_step(self, data: Any) -> dict[str, tf.Tensor]:
        """Runs one forward pass over real rows, swaps and groups together, and one update."""
        with tf.GradientTape() as tape:
            loss, logs = self._objective(data, training=True)
            scaled = self.optimizer.scale_loss(loss)
        weights = self._trained_weights()
        self.optimizer.apply_gradients(zip(tape.gradient(scaled, weights), weights, strict=True))
        return logs

    def test_step(self, data: Any) -> dict[str, tf.Tensor]:
        """Computes the same objective, without an update."""
        return self._objective(data, training=False)[1]

    def _loss(self, data: Any, training: bool) -> tuple[tf.Tensor, dict[str, tf.Tensor], Any]:
        """Returns the global batch's loss and terms, and this replica's real rows."""
        x, y, sample_weight = self._unpack(data, training)
        if self._applies_to(x, training):
            names, rows = labels_of(self.model), tf.shape(y)[0]
            rest = forward(lambda joined: self._outputs(joined, training), x, rows, names)
            logits = rest["logits"][:, None]
        else:
            logits, rest = self._logits(x[parts.REPLAY] if has_parts(x) else x, training), None
        own = y, logits, sample_weight
        y, logits, sample_weight, rest = replicas.gather((*own, rest))
        task_loss = self._task_loss(x, y, logits, sample_weight, training)
        if rest is None:
            return task_loss, {}, own
        # A method scales or replaces the task's loss, and must do neither to the penalties.
        penalties = [tf.reduce_sum(tf.cast(penalty, tf.float32)) for penalty in self.losses]
        task_loss -= sum(penalties)
        labels, weights = (
            tf.cast(tf.reshape(column, [-1]), tf.float32)
            for column in (y, tf.ones_like(y) if sample_weight is None else sample_weight)
        )
        step = Step(task_loss, labels=labels, weights=weights, training=training, **rest)
        if training and self.redrawing is not None and PLACES in x:
            self.redrawing.note(x[PLACES], step)
        terms = self.method.terms(step)
        loss = tf.add_n([c * terms[n] for n, c in self.method.coefficients.items() if n in terms])
        if step.others is not None:
            share = self.method.coefficients.get("replay_loss", 1.0)
            loss += share * extras.others_task_loss(step.others)
        return loss + sum(penalties), terms, own

    def _objective(self, data: Any, training: bool) -> tuple[tf.Tensor, dict[str, tf.Tensor]]:
        """Returns this replica's share of the loss, and updates the logs."""
        loss, terms, (y, logits, sample_weight) = self._loss(data, training)
        rows = tf.maximum(tf.reduce_sum(replicas.gather(tf.shape(y)[:1])), 1)
        for mean in self.metrics:
            if mean.name == "loss":
                mean.update_state(loss, sample_weight=rows)
        for mean in self._term_means:
            if mean.name in terms:
                mean.update_state(terms[mean.name], sample_weight=rows)
        logs = self.compute_metrics(data[0], y, logits, sample_weight)
        unused = set(self.method.coefficients) - set(terms)
        strategy = tf.distribute.get_strategy()
        if isinstance(strategy, tf.distribute.MultiWorkerMirroredStrategy):
            # Keras averages these over workers along an axis, which a scalar lacks.
            logs = {name: tf.expand_dims(value, 0) for name, value in logs.items()}
        shown = {name: logs[name] for name in logs if name not in unused}
        return loss / strategy.num_replicas_in_sync, shown

    def get_metrics_result(self) -> dict[str, Any]:
        """Returns the logs, without the terms that no batch had."""
        results: dict[str, Any] = super().get_metrics_result()
        if not tf.executing_eagerly():  # Keras needs all the step's names to sum up replicas.
            return results
        unused = {mean.name for mean in self._term_means if not mean.count.numpy()}
        return {name: value for name, value in results.items() if name not in unused}

    def fit(self, *args: Any, **kwargs: Any) -> Any:
        """Trains as Keras does, and takes the same arguments.

        Given comments, it applies the method to them. They may be a list of texts, a path, a
        DataFrame or a dataset, and `RDI` needs no labels. An epoch then has the recipe's number of
        steps by default, and ends with a finished model and `threshold`. It also takes the batches
        of `rdi_dataset`. The compiled loss, metrics and weights apply to the real rows only.
        """
        plan = plan_fit(
            self, inspect.signature(super().fit).bind(*args, **kwargs).arguments, self._fits
        )
        self._fits += 1  # The next call draws other batches.
        self._weigh_classes(plan.options.pop("class_weight", None))
        updates = plan.finisher and plan.finisher.updates
        with self._fitting(plan.rate, plan.steps, plan.clip, updates):
            data = {name: self._shared_out(plan.options[name]) for name in ("validation_data", "x")}
            history = super().fit(**plan.options | data)
        if plan.finisher:
            plan.finisher.finish()  # `EarlyStopping` may have put back an earlier epoch's weights.
        return history

    def _applies_to(self, x: Any, training: bool) -> bool:
        """Whether the batch has the parts that the method needs. Training warns of any gap."""
        given = set(x) if has_parts(x) else set()
        missing = needs(self.method) - given - {"features"}
        if training and parts.GROUPS in given and missing & ANCHORS:
            warnings.warn(
                "these batches have no anchor, so scores on real comments may drift. Pass batches "
                "of text and `steps_per_epoch` to `fit`, or pass them through `anchored`.",
                InputWarning,
                stacklevel=2,
            )
        missing -= ANCHORS
        if missing and training:
            raise InputError(
                f"this method needs {' and '.join(sorted(missing))} in each batch. Make them "
                "with `rdi_dataset`, or for identities alone `comment_dataset(identities=True)`. "
                "Identities come from the columns of `read_comments`; a tf.data stream has none."
            )
        if training and parts.GROUPS not in given and has_rdi(self.method) and not self._warned:
            self._warned = True
            warnings.warn(
                "these batches hold no counterfactuals, so nothing is being debiased by RDI. Pass "
                "comments or `rdi_dataset(data)` to `fit`, or `method=[]` to ask for no fix.",
                InputWarning,
                stacklevel=2,
            )
        given_labels = 1 + (x[parts.OTHER_LABELS].shape[1] if parts.OTHER_LABELS in given else 0)
        loose = self.labels[given_labels:]
        if training and loose and parts.OTHER_BASE_LOGITS not in given:
            warnings.warn(
                f"the batches have no label for {', '.join(loose)}, so those scores will drift. "
                "Pass the batches through `anchored` to hold them.",
                InputWarning,
                stacklevel=2,
            )
        return bool(given) and not missing

    def _outputs(self, x: Any, training: bool) -> Any:
        """Returns the logits of every label, and the features and probes that the method reads."""
        network, features, probes = self._network(training), None, None
        if training and isinstance(network, LowRank) and network.probes is not None:
            logits, features, probes = network.probed(self._preprocess(x))
        elif len(self.labels) > 1:
            logits, features = self.label_logits_and_features(x, training)
        elif self._with_features is None:
            logits = self._logits(x, training)
        else:
            read = getattr(network, "logits_and_features", self._with_features)
            output, features = read(self._preprocess(x), training=training)
            logits = self._as_logits(output)
        return logits, None if self._with_features is None else features, probes

    def _builds_late(self) -> bool:
        return bool(needs(self.method) & {"identities", "features"})

    @property
    def stored_threshold(self) -> float | None:
        """The `threshold`, under the name by which `evaluate` and the exports ask any model."""
        return self.threshold

    @stored_threshold.setter
    def stored_threshold(self, threshold: float) -> None:
        self.threshold = threshold

    def save(self, filepath: Any, overwrite: bool = True, *args: Any, **kwargs: Any) -> None:
        """Saves as Keras does, and records the threshold where the command line looks for it."""
        writes = overwrite or not os.path.exists(filepath)
        super().save(filepath, overwrite, *args, **kwargs)
        is_archive = str(filepath).endswith(".keras") and os.path.isfile(filepath)
        if writes and is_archive and self.threshold is not None:
            add_thresholds(
                Path(filepath), self.threshold, label_thresholds_of(self, self.threshold)
            )

    def save_own_variables(self, store: Any) -> None:
        """Saves the threshold with the weights, since it holds only for them."""
        if self.threshold is not None:
            store["threshold"] = np.float64(self.threshold)

    def load_own_variables(self, store: Any) -> None:
        """Takes the threshold that was saved with the weights, if there is one."""
        if "threshold" in list(store.keys()):
            self.threshold = float(np.asarray(store["threshold"]))

    def get_config(self) -> dict[str, Any]:
        """Holds the wrapped model, the method and the threshold."""
        held = {"model": self.model, "method": self.method, "preprocessor": self.preprocessor}
        config = {"format_version": _FORMAT_VERSION, "name": self.name, "threshold": self.threshold}
        return {**config, **keras.saving.serialize_keras_object(held)}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "RDIModel":
        """Inverts `get_config`."""
        config = dict(config)
        check_format_version("the RDIModel", config.pop("format_version"), _FORMAT_VERSION)
        config.pop("method_given", None)  # Before version 3, this decided whether to warn.
        return cls(**keras.saving.deserialize_keras_object(config))


def _with_features(model: keras.Model) -> Callable[..., tuple[tf.Tensor, tf.Tensor]]:
    """Returns a function that gives `model`'s output and the input of its last layer."""
    if hasattr(model, "logits_and_features"):
        return model.logits_and_features  # type: ignore[no-any-return]
    try:
        both = keras.Model(model.inputs, [*model.outputs, model.layers[-1].input])
    except (AttributeError, ValueError) as error:
        raise InputError(
            "this method reads the model's features. Pass a TextClassifier, a Functional or "
            "Sequential model, or one with a method `logits_and_features(x, training)`."
        ) from error
    # A bound method, so that Keras does not save the same weights under a second owner.
    return both.__call__  # type: ignore[no-any-return]
