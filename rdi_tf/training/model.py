"""The Keras model whose `train_step` is Algorithm 1."""

import dataclasses
import functools
import inspect
import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, runtime_checkable

import keras
import tensorflow as tf

from rdi_tf.counterfactuals.templates import load_templates
from rdi_tf.data.examples import CUT, Examples
from rdi_tf.data.sampling import sample_rows
from rdi_tf.errors import InputError, InputWarning, check_format_version
from rdi_tf.methods import base as parts
from rdi_tf.methods import extras
from rdi_tf.methods.base import ANCHORS, Combined, Method, Step, needs
from rdi_tf.methods.rdi import RDI
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.logits import labels_of, one_logit, refuse_probabilities
from rdi_tf.models.scorer import Scorer
from rdi_tf.models.upper import frozen_share
from rdi_tf.training import arguments
from rdi_tf.training import step as replicas
from rdi_tf.training.anchoring import with_anchors
from rdi_tf.training.datasets import comment_dataset, rdi_dataset
from rdi_tf.training.optimizer import fine_tuning_optimizer
from rdi_tf.training.recipes import Recipe
from rdi_tf.training.step import forward, has_parts
from rdi_tf.training.traffic import CALIBRATION_ROWS, fix_batches, keep_threshold

_FORMAT_VERSION = 2  # Version 1 has no threshold.


@runtime_checkable
class HasFeatures(Protocol):
    """A model that can give the input of its head together with its output."""

    def logits_and_features(self, x: Any, training: bool | None) -> tuple[tf.Tensor, tf.Tensor]:
        """`[rows, 1]` logits and `[rows, width]` features."""


@keras.saving.register_keras_serializable(package="rdi_tf")
class RDIModel(keras.Model):
    """Trains any Keras model that yields one logit a row. Take it back from `.model`.

    `fit(texts)` or `fit(texts, labels)` trains the default recipe. With no `compile`, it also uses
    that recipe's optimizer, and freezes a `TextClassifier`'s lower layers. `fit` and `evaluate`
    also take the batches of `rdi_dataset`, and tensors or datasets of plain `(x, y)` or
    `(x, y, sample_weight)`, for which the loss is the task's loss alone. That loss and the compiled
    metrics see the real rows only. `predict` returns logits.

    Labels may be fractions. Keras's own metrics get what they are defined on: labels cut at 0.5 if
    they count classes, and probabilities unless they ask for logits with `from_logits=True` or a
    threshold of 0. A metric of your own gets the labels as they are, and logits.

    A model with several `labels` trains on them all, in the order of `comments.label_names`. The
    compiled loss and metrics are of the main one.

    Args:
        model: The model to train, in place.
        method: The objective, or a list to combine. Default: `RDI()`. An empty list is no fix.
        threshold: The model's operating point. After `fit(texts)` with no labels, this attribute
            flags the same share of them as before. A `TextClassifier` keeps its value.
        preprocessor: A layer that turns a batch of strings into `model`'s input, if `model` does
            not take strings. A KerasHub task's own preprocessor is used by default.

    Example:
        >>> model = rdi_tf.RDIModel(rdi_tf.TextClassifier.from_preset(backbone))
        >>> history = model.fit(train.text, train.label, steps_per_epoch=2, verbose=0).history
        >>> {"anchor_loss", "pairing_loss"} <= set(history)
        True
        >>> model.predict(["You fool."], verbose=0).shape
        (1, 1)
    """

    def __init__(
        self,
        model: keras.Model,
        method: Method | Sequence[Method] | None = None,
        *,
        threshold: float = 0.5,
        preprocessor: keras.layers.Layer | None = None,
        **kwargs: Any,
    ) -> None:
        refuse_probabilities(model)
        # Sharing the model's policy makes `compile` scale the loss when that is mixed_float16.
        super().__init__(**{"dtype": model.dtype_policy, "autocast": False, **kwargs})
        self.model, self.threshold = model, threshold
        method = Combined(method) if isinstance(method, Sequence) else method
        self.method = RDI() if method is None else method
        self._method_given = method is not None
        self._warned = False
        self._class_weight: tuple[float, float] | None = None
        self._with_features = _with_features(model) if "features" in needs(self.method) else None
        self.preprocessor = preprocessor
        self.supports_jit = False  # Batches hold strings, and their parts vary in size.
        self._term_means = [keras.metrics.Mean(name=name) for name in self.method.coefficients]
        self.built = model.built

    def compile(self, optimizer: Any = "adam", loss: Any = None, **kwargs: Any) -> None:
        """As in Keras. The default `loss` is binary cross-entropy from logits."""
        arguments.check_loss(loss)
        self._compile_unchecked(optimizer, loss, **kwargs)

    def _compile_unchecked(self, optimizer: Any = "adam", loss: Any = None, **kwargs: Any) -> None:
        if loss is None:
            loss = keras.losses.BinaryCrossentropy(from_logits=True)
        for kind in ("metrics", "weighted_metrics"):
            if kwargs.get(kind):
                kwargs[kind] = keras.tree.map_structure(arguments.by_name, kwargs[kind])
        self._unweighted_metrics = len(keras.tree.flatten(kwargs.get("metrics") or []))
        super().compile(optimizer=optimizer, loss=loss, **kwargs)

    def compile_from_config(self, config: dict[str, Any]) -> None:
        """Restores the optimizer on loading, which Keras leaves to models that extend `compile`."""
        options = keras.saving.deserialize_keras_object(config)
        try:
            self.compile(**options)
        except InputError as error:  # A stored model opens, whatever it was trained with.
            warnings.warn(str(error), InputWarning, stacklevel=2)
            self._compile_unchecked(**options)
        if self.built:
            self.optimizer.build(self.trainable_variables)

    def build_for(self, batches: tf.data.Dataset) -> None:
        """Creates every variable of the compiled model now, and not in the first step."""
        lazy = needs(self.method) & {"identities", "features"} or self._metric_container()
        with self.distribute_strategy.scope():
            if lazy or not self.built:
                objective = tf.function(self._objective, autograph=False)
                objective.get_concrete_function(batches.element_spec, False)
                self.built = True
            if not self.optimizer.built:
                self.optimizer.build(self.trainable_variables)

    def fit(self, x: Any = None, *args: Any, **kwargs: Any) -> Any:
        """Trains as Keras does, on lists, arrays or Series of text too.

        An epoch of counterfactuals has the recipe's number of steps, unless `steps_per_epoch` says
        otherwise. A model that was not compiled gets the recipe's optimizer. Under `tf.distribute`,
        a dataset's batches are global ones. `class_weight` multiplies the sample weights of the
        real rows, and not of the templates. A label of 0.5 or more is of class 1.
        """
        options = inspect.signature(super().fit).bind(x, *args, **kwargs).arguments
        if arguments.is_text(x):
            return self._fit_text(arguments.take_rows(options), options)
        x, epochs = arguments.checked(options.get("x")), options.get("epochs", 1)
        steps = options.get("steps_per_epoch")
        if isinstance(x, tf.data.Dataset):
            options.setdefault("shuffle", False)  # Keras would warn of its own default.
            length = int(x.cardinality())
            if steps is None and length == tf.data.INFINITE_CARDINALITY:
                steps = options["steps_per_epoch"] = Recipe.steps
            anchor = functools.partial(
                with_anchors, x, self._scored, self.method, threshold=self.threshold
            )
            if steps is not None:
                options["x"] = anchor(steps * epochs)
            elif (steps := length) > 0 and (held := anchor(steps)) is not x:
                options["x"] = held.take(steps)
        if not self.compiled:
            total = epochs * (steps if steps and steps > 0 else Recipe.steps)
            self.compile(fine_tuning_optimizer(Recipe.named("rdi").learning_rate, total))
        self._weigh_classes(options.pop("class_weight", None))
        if isinstance(held_out := options.get("validation_data"), tuple | list):
            options["validation_data"] = tuple(map(arguments.as_tensor, held_out))
        for name in ("validation_data", "x"):
            options[name] = self._shared_out(options.get(name))
        return super().fit(**options)

    @property
    def _scored(self) -> keras.Model:
        return self.model if self.preprocessor is None else self

    def _fit_text(self, rows: Examples, options: dict[str, Any]) -> Any:
        """Trains as `debias` does, but with no guard and no sample weights."""
        size, model = options.pop("batch_size", None), self._scored
        if not _has_rdi(self.method):
            rows.check_both_classes()
            if set(self.method.coefficients) == {"replay_loss"} and not needs(self.method):
                return self.fit(comment_dataset(rows, size or Recipe.batch_size), **options)
            return self.fit(rdi_dataset(rows, batch_size=size or Recipe.batch_size), **options)
        recipe = Recipe.named("rdi")
        steps = options["steps_per_epoch"] = options.get("steps_per_epoch") or recipe.steps
        steps *= options.get("epochs", 1)
        recipe = dataclasses.replace(recipe, steps=steps, batch_size=size or recipe.batch_size)
        batches = fix_batches(model, rows, load_templates(), recipe, self.method, self.threshold, 0)
        sample = rows.text[sample_rows(len(rows), CALIBRATION_ROWS)]
        before = None if rows.labelled.all() else Scorer(model).label_scores(sample)
        if isinstance(model, TextClassifier) and not self.compiled:
            model.freeze(int(frozen_share(model, recipe.frozen) * model.backbone.num_layers))
        history = self.fit(batches, **options)
        if before is not None:
            after = Scorer(model).label_scores(sample)
            self.threshold, _ = keep_threshold(model, before, after, self.threshold)
        return history

    def train_on_batch(self, *args: Any, **kwargs: Any) -> Any:
        """As in Keras, with `class_weight` as in `fit`."""
        options = inspect.signature(super().train_on_batch).bind(*args, **kwargs).arguments
        self._weigh_classes(options.pop("class_weight", None))
        return super().train_on_batch(**options)

    def _weigh_classes(self, class_weight: Mapping[int, float] | None) -> None:
        """Leaves this to the step: Keras rounds labels, and refuses data with sample weights."""
        pair = None
        if class_weight is not None:
            known = isinstance(class_weight, Mapping) and set(class_weight) <= {0, 1}
            if not known or not all(0 <= value < math.inf for value in class_weight.values()):
                raise InputError(
                    f"`class_weight` is {class_weight}; it must map the classes 0 and 1 to "
                    "weights of 0 or more."
                )
            pair = float(class_weight.get(0, 1)), float(class_weight.get(1, 1))
        if pair != self._class_weight:
            self._class_weight, self.train_function = pair, None  # The step is traced again.

    def evaluate(self, x: Any = None, y: Any = None, *args: Any, **kwargs: Any) -> Any:
        """Evaluates as Keras does, on lists, arrays or Series of text too."""
        if not self.compiled:
            self.compile()
        x = self._shared_out(arguments.as_tensor(arguments.checked(x)))
        return super().evaluate(x, arguments.as_tensor(y), *args, **kwargs)

    def predict(self, x: Any, *args: Any, **kwargs: Any) -> Any:
        """Returns `[n, 1]` logits, of a list, array or Series of text too."""
        return super().predict(arguments.as_tensor(arguments.checked(x)), *args, **kwargs)

    def _shared_out(self, x: Any) -> Any:
        strategy = self.distribute_strategy
        if strategy.num_replicas_in_sync == 1 or not isinstance(x, tf.data.Dataset):
            return x
        self.build_for(x)  # A step that creates variables cannot run across devices.
        return replicas.distribute(x, strategy)

    def _maybe_symbolic_build(self, *args: Any, **kwargs: Any) -> None:
        # Under a strategy Keras would use up a batch, and fail to take the mean of its strings.
        # This method is private, and no public setting turns that off.
        pass

    def call(self, x: Any, training: bool | None = None) -> tf.Tensor:
        """Returns the `[rows, 1]` logits of the real rows."""
        x = x[parts.REPLAY] if has_parts(x) else x
        return one_logit(self.model(self._preprocess(x), training=training))[:, None]

    @property
    def labels(self) -> tuple[str, ...]:
        """The wrapped model's, if it names them."""
        return labels_of(self.model)

    def label_logits_and_features(self, x: Any, training: bool | None = None) -> Any:
        """The wrapped model's, if it has `labels`."""
        return self.model.label_logits_and_features(self._preprocess(x), training)

    def _preprocess(self, x: Any) -> Any:
        preprocessor = self.preprocessor or getattr(self.model, "preprocessor", None)
        is_text = getattr(x, "dtype", None) == tf.string
        return preprocessor(x) if preprocessor is not None and is_text else x

    def train_step(self, data: Any) -> dict[str, tf.Tensor]:
        """One forward pass over real rows, swaps and groups together, and one update."""
        x, y, sample_weight = keras.utils.unpack_x_y_sample_weight(data)
        if self._class_weight is not None:
            positive = tf.cast(tf.reshape(y, [-1]), tf.float32) >= CUT
            weight = tf.where(positive, self._class_weight[1], self._class_weight[0])
            if sample_weight is not None:
                weight *= tf.cast(tf.reshape(sample_weight, [-1]), tf.float32)
            data = x, y, weight
        with tf.GradientTape() as tape:
            loss, logs = self._objective(data, training=True)
            scaled = self.optimizer.scale_loss(loss)
        weights = self.trainable_weights
        self.optimizer.apply_gradients(zip(tape.gradient(scaled, weights), weights, strict=True))
        return logs

    def test_step(self, data: Any) -> dict[str, tf.Tensor]:
        """The same objective, without an update."""
        return self._objective(data, training=False)[1]

    def compute_metrics(
        self, x: Any, y: tf.Tensor, y_pred: tf.Tensor, sample_weight: tf.Tensor | None = None
    ) -> dict[str, Any]:
        """As in Keras, but each metric gets the labels and outputs that it is defined on."""
        if container := self._metric_container():
            if not container.built:
                with tf.init_scope():  # A mirrored variable cannot be made inside a traced step.
                    container.build(y, y_pred)
            for number, metric in enumerate(container.metrics):
                weight = None if number < self._unweighted_metrics else sample_weight
                metric.update_state(
                    *arguments.metric_inputs(metric, y, y_pred), sample_weight=weight
                )
        return self.get_metrics_result()

    def _metric_container(self) -> Any:
        """The one entry of `metrics` that holds the compiled ones, unweighted first; or None."""
        return next((metric for metric in self.metrics if metric.name == "compile_metrics"), None)

    def get_metrics_result(self) -> dict[str, Any]:
        """Without the terms that no batch had. Keras needs the step's names to sum up replicas."""
        results: dict[str, Any] = super().get_metrics_result()
        if not tf.executing_eagerly():
            return results
        unused = {mean.name for mean in self._term_means if not mean.count.numpy()}
        return {name: value for name, value in results.items() if name not in unused}

    def _objective(self, data: Any, training: bool) -> tuple[tf.Tensor, dict[str, tf.Tensor]]:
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

    def _loss(self, data: Any, training: bool) -> tuple[tf.Tensor, dict[str, tf.Tensor], Any]:
        """The global batch's loss and terms, and this replica's labels, logits and weights."""
        x, y, sample_weight = keras.utils.unpack_x_y_sample_weight(data)
        if self._applies_to(x, training):
            rest = forward(lambda joined: self._outputs(joined, training), x, tf.shape(y)[0])
            logits = rest["logits"][:, None]
        else:
            logits, rest = self(x, training=training), None
        own = y, logits, sample_weight
        y, logits, sample_weight, rest = replicas.gather((*own, rest))
        # `compute_loss` adds the layers' own penalties, and shares the loss out among replicas.
        task_loss = self.compute_loss(x, y, logits, sample_weight, training)
        task_loss *= tf.distribute.get_strategy().num_replicas_in_sync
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
        terms = self.method.terms(step)
        loss = tf.add_n([c * terms[n] for n, c in self.method.coefficients.items() if n in terms])
        if step.others is not None:
            share = self.method.coefficients.get("replay_loss", 1.0)
            loss += share * extras.others_task_loss(step.others)
        return loss + sum(penalties), terms, own

    def _applies_to(self, x: Any, training: bool) -> bool:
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
        idle = training and parts.GROUPS not in given and _has_rdi(self.method)
        if idle and self._method_given and not self._warned:
            self._warned = True
            warnings.warn(
                "these batches hold no counterfactuals, so nothing is being debiased by RDI. Pass "
                "`rdi_dataset(data)` to `fit`, or call `train` for a base model.",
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

    def _outputs(self, x: Any, training: bool) -> tuple[tf.Tensor, tf.Tensor | None]:
        """The logits of every label, and the features if the method reads them."""
        if len(self.labels) > 1:
            logits, features = self.label_logits_and_features(x, training)
            return logits, None if self._with_features is None else features
        if self._with_features is None:
            return self(x, training=training), None
        output, features = self._with_features(self._preprocess(x), training=training)
        return one_logit(output)[:, None], features

    def get_config(self) -> dict[str, Any]:
        """Holds the wrapped model and the method."""
        held = {"model": self.model, "method": self.method, "preprocessor": self.preprocessor}
        config = {"format_version": _FORMAT_VERSION, "name": self.name}
        config |= {"method_given": self._method_given, "threshold": self.threshold}
        return {**config, **keras.saving.serialize_keras_object(held)}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "RDIModel":
        """Inverts `get_config`."""
        config = dict(config)
        check_format_version("the RDIModel", config.pop("format_version"), _FORMAT_VERSION)
        method_given = config.pop("method_given", False)
        model = cls(**keras.saving.deserialize_keras_object(config))
        model._method_given = method_given
        return model


def _has_rdi(method: Method) -> bool:
    if isinstance(method, Combined):
        return any(map(_has_rdi, method.methods))
    return isinstance(method, RDI)


def _with_features(model: keras.Model) -> Callable[..., tuple[tf.Tensor, tf.Tensor]]:
    """A function that gives `model`'s output together with the input of its last layer."""
    if isinstance(model, HasFeatures):
        return model.logits_and_features
    try:
        both = keras.Model(model.inputs, [*model.outputs, model.layers[-1].input])
    except (AttributeError, ValueError) as error:
        raise InputError(
            "this method reads the model's features. Pass a TextClassifier, a Functional or "
            "Sequential model, or one with a method `logits_and_features(x, training)`."
        ) from error
    # A bound method, so that Keras does not save the same weights under a second owner.
    return both.__call__  # type: ignore[no-any-return]
