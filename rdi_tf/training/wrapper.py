"""Makes a model that wraps a user's classifier compile, evaluate and predict as Keras's do."""

import contextlib
import inspect
import math
import types
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

import keras
import tensorflow as tf

from rdi_tf.data.examples import CUT
from rdi_tf.errors import InputError, InputWarning
from rdi_tf.methods.base import REPLAY
from rdi_tf.models.logits import Ending, ending_in, ending_of, labels_of
from rdi_tf.training import arguments, compiled
from rdi_tf.training import step as replicas
from rdi_tf.training.optimizer import UnsavedAdam, fine_tuning_schedule
from rdi_tf.training.recipes import Recipe


class Wrapper(keras.Model):
    """The part of `RDIModel` that is the same for every method. It knows no loss of its own."""

    def __init__(
        self, model: keras.Model, preprocessor: keras.layers.Layer | None, **kwargs: Any
    ) -> None:
        # Sharing the model's policy makes `compile` scale the loss when that is mixed_float16.
        super().__init__(**{"dtype": model.dtype_policy, "autocast": False, **kwargs})
        self.model, self.preprocessor = model, preprocessor
        self.has_users_optimizer = self.fixes_comments = False
        self._ending = ending_of(model)
        self._class_weight: tuple[float, float] | None = None
        # In a namespace, Keras neither counts nor saves the weights of low-rank updates.
        self._during_fit = types.SimpleNamespace(updates=None)
        self.supports_jit = False  # Batches hold strings, and their parts vary in size.
        self.built = model.built

    def served_model(self) -> keras.Model:
        """Returns the model that takes strings: the wrapped one, unless it needs `preprocessor`."""
        return self.model if self.preprocessor is None else self

    def compile(self, optimizer: Any = None, loss: Any = None, **kwargs: Any) -> None:
        """Configures training, as in Keras.

        Args:
            optimizer: Yours trains the model's trainable weights, and goes on from one `fit` to
                the next. By default each `fit` starts the recipe's optimizer anew.
            loss: It gets the model's own kind of output. Default: cross-entropy.
            **kwargs: As in Keras.
        """
        if self._ending is Ending.LOGIT:
            compiled.check_loss(loss)
        self._compile_unchecked(optimizer, loss, **kwargs)

    def _compile_unchecked(self, optimizer: Any, loss: Any, **kwargs: Any) -> None:
        if loss is None:
            loss = keras.losses.BinaryCrossentropy(from_logits=True)
        for kind in ("metrics", "weighted_metrics"):
            if kwargs.get(kind):
                kwargs[kind] = keras.tree.map_structure(compiled.by_name, kwargs[kind])
        self._unweighted_metrics = len(keras.tree.flatten(kwargs.get("metrics") or []))
        super().compile(optimizer=optimizer, loss=loss, **kwargs)
        self.has_users_optimizer = optimizer is not None
        self._start_optimizer(Recipe.learning_rate)

    def compile_from_config(self, config: dict[str, Any]) -> None:
        """Restores the optimizer on loading, which Keras leaves to models that extend `compile`."""
        options = keras.saving.deserialize_keras_object(config)
        try:
            self.compile(**options)
        except InputError as error:  # A stored model opens, whatever it was trained with.
            warnings.warn(str(error), InputWarning, stacklevel=2)
            self._compile_unchecked(**options)
        if self.built and self.has_users_optimizer:
            self.optimizer.build(self.trainable_variables)

    def _ensure_compiled(self) -> None:
        if not self.compiled:
            with self.distribute_strategy.scope():
                self.compile()

    def _start_optimizer(
        self, rate: float, steps: int | None = None, clip: float | None = None
    ) -> None:
        """Starts ours, unless the user has one. The rate is constant if `steps` is unknown."""
        if self.has_users_optimizer:
            return
        with self.distribute_strategy.scope():
            schedule = fine_tuning_schedule(rate, steps) if steps else rate
            adam = UnsavedAdam(schedule, epsilon=1e-6, global_clipnorm=clip)
            scaled = self.dtype_policy.name == "mixed_float16"
            self.optimizer = keras.optimizers.LossScaleOptimizer(adam) if scaled else adam
        self.train_function = None

    @contextlib.contextmanager
    def _fitting(
        self, rate: float, steps: int | None, clip: float | None, updates: Any
    ) -> Iterator[None]:
        """Sets the optimizer for one call of `fit`, and any updates that it trains."""
        self._ensure_compiled()
        self._start_optimizer(rate, steps, clip)
        if self.has_users_optimizer:
            compiled.warn_if_spent(self.optimizer)
        self._during_fit.updates = updates
        try:
            yield
        finally:
            self._during_fit.updates = None
            self._start_optimizer(Recipe.learning_rate)

    def _network(self, training: bool | None) -> keras.Model:
        """Returns what a step runs: the low-rank updates that it trains, or else the model."""
        updates = self._during_fit.updates
        return updates if training and updates is not None else self.model

    def _trained_weights(self) -> list[Any]:
        """Returns the network's trainable weights, and any that a method has of its own."""
        if (network := self._network(True)) is self.model:
            return list(self.trainable_weights)
        replaced = set(map(id, self.model.weights))
        own = [weight for weight in self.trainable_weights if id(weight) not in replaced]
        return [*network.trainable_weights, *own]

    def call(self, x: Any, training: bool | None = None) -> Any:
        """Returns the model's own output for the real rows. One logit a row is `[rows, 1]`."""
        x = x[REPLAY] if replicas.has_parts(x) else x
        output = self.model(self._preprocess(x), training=training)
        logits = self._as_logits(output)
        return logits if self._ending is Ending.LOGIT else output

    def _logits(self, x: Any, training: bool) -> tf.Tensor:
        """Returns the main label's `[rows, 1]` logits, whatever the model ends in."""
        return self._as_logits(self._network(training)(self._preprocess(x), training=training))

    def _as_logits(self, output: Any) -> tf.Tensor:
        if self._ending is None:  # The model was not built when it was wrapped.
            self._ending, self.built = ending_of(self.model) or ending_in(output), True
            if self._ending is Ending.LOGIT and self.compiled:
                with tf.init_scope():
                    compiled.check_loss(self.loss)
        return self._ending.to_logit(output)[:, None]

    def _preprocess(self, x: Any) -> Any:
        preprocessor = self.preprocessor or getattr(self.model, "preprocessor", None)
        is_text = getattr(x, "dtype", None) == tf.string
        return preprocessor(x) if preprocessor is not None and is_text else x

    @property
    def labels(self) -> tuple[str, ...]:
        """The wrapped model's labels, if it names them."""
        return labels_of(self.model)

    def label_logits_and_features(self, x: Any, training: bool | None = None) -> Any:
        """Returns the logits of all the wrapped model's `labels`, and its features."""
        return self._network(training).label_logits_and_features(self._preprocess(x), training)

    def text_of(self, x: Any) -> Any:
        """Picks the text from a dataset of columns. With no fix, the model may read them all."""
        return arguments.text_column_of(x) if self.fixes_comments else x

    def evaluate(self, x: Any = None, y: Any = None, *args: Any, **kwargs: Any) -> Any:
        """Evaluates as Keras does. It also takes comments in any form that `fit` does."""
        self._ensure_compiled()
        if not kwargs.get("_use_cached_eval_dataset"):  # Otherwise `fit` has prepared them.
            x = self._shared_out(arguments.to_evaluate(self.text_of(x), kwargs.get("batch_size")))
        return super().evaluate(x, arguments.as_tensor(y), *args, **kwargs)

    def predict(self, x: Any, *args: Any, **kwargs: Any) -> Any:
        """Returns the model's own output. It also takes comments in any form that `fit` does."""
        return super().predict(arguments.to_predict(self.text_of(x)), *args, **kwargs)

    def train_on_batch(self, *args: Any, **kwargs: Any) -> Any:
        """Runs one step as Keras does, with `class_weight` as in `fit`."""
        options = inspect.signature(super().train_on_batch).bind(*args, **kwargs).arguments
        self._weigh_classes(options.pop("class_weight", None))
        return super().train_on_batch(**options)

    def _weigh_classes(self, class_weight: Mapping[int, float] | None) -> None:
        """Keeps the weights for the step. Keras would round labels, and refuse sample weights."""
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

    def _unpack(self, data: Any, training: bool) -> tuple[Any, tf.Tensor, tf.Tensor | None]:
        """Returns a batch's inputs, one label a row, and the weights with any class weights."""
        x, y, sample_weight = keras.utils.unpack_x_y_sample_weight(data)
        if y is None:
            raise InputError("these batches have no labels. Pass (x, y), or comments to fix on.")
        if tuple(y.shape[1:]) == (2,):  # One-hot.
            y = y[:, 1]
        if self._class_weight is None or not training:
            return x, y, sample_weight
        positive = tf.cast(tf.reshape(y, [-1]), tf.float32) >= CUT
        weight = tf.where(positive, self._class_weight[1], self._class_weight[0])
        if sample_weight is not None:
            weight *= tf.cast(tf.reshape(sample_weight, [-1]), tf.float32)
        return x, y, weight

    def _task_loss(
        self, x: Any, y: tf.Tensor, logits: tf.Tensor, sample_weight: Any, training: bool
    ) -> tf.Tensor:
        """Returns the compiled loss of the global batch, with the layers' own penalties."""
        y, output = compiled.loss_inputs(self.loss, y, logits, self._ending or Ending.LOGIT)
        shared_out = self.compute_loss(x, y, output, sample_weight, training)
        return shared_out * tf.distribute.get_strategy().num_replicas_in_sync

    def compute_metrics(
        self, x: Any, y: tf.Tensor, y_pred: tf.Tensor, sample_weight: tf.Tensor | None = None
    ) -> dict[str, Any]:
        """Updates the metrics from logits, giving each the inputs that it is defined on."""
        if container := self._metric_container():
            if not container.built:
                with tf.init_scope():  # A mirrored variable cannot be made inside a traced step.
                    container.build(y, y_pred)
            for number, metric in enumerate(container.metrics):
                weight = None if number < self._unweighted_metrics else sample_weight
                inputs = compiled.metric_inputs(metric, y, y_pred, self._ending or Ending.LOGIT)
                metric.update_state(*inputs, sample_weight=weight)
        return dict(self.get_metrics_result())

    def _metric_container(self) -> Any:
        """Returns the entry of `metrics` that holds the compiled ones, unweighted first."""
        return next((metric for metric in self.metrics if metric.name == "compile_metrics"), None)

    def build_for(self, batches: tf.data.Dataset) -> None:
        """Creates every variable of the compiled model now, and not in the first step."""
        with self.distribute_strategy.scope():
            if self._builds_late() or self._metric_container() or not self.built:
                step = tf.function(self.test_step, autograph=False)
                step.get_concrete_function(batches.element_spec)
                self.built = True
            if not self.optimizer.built:
                self.optimizer.build(self._trained_weights())

    def _builds_late(self) -> bool:
        """Whether the step creates variables that depend on the shape of a batch."""
        return False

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
