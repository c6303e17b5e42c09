"""Trains and scores one model of a study. This is the only part that needs TensorFlow."""

import dataclasses
import functools
from typing import Any

import keras
import tensorflow as tf

from rdi_tf.data.write import write_table
from rdi_tf.jobs.study.config import Config, Trial
from rdi_tf.jobs.study.folder import Folder
from rdi_tf.jobs.study.suites import PROBE, Inputs
from rdi_tf.jobs.tasks import Task
from rdi_tf.models.intent import IntentClassifier
from rdi_tf.models.loading import load_intent_model, load_model
from rdi_tf.models.scorer import Scorer, features_of
from rdi_tf.models.upper import frozen_share
from rdi_tf.scoring.scorer import score_lists
from rdi_tf.storage.folders import staged
from rdi_tf.training.checkpoint import Checkpoint
from rdi_tf.training.cluster import Cluster

_MOST_BYTES = 1_500_000_000


class SharedLayers:
    """Remembers what the lowest layers made of each batch, up to a limit of memory.

    Args:
        share: The share of the encoder, from the bottom, that is the same in every model to be
            scored.
    """

    def __init__(self, share: float) -> None:
        self._share = share
        self._states: dict[tuple[bytes, ...], tuple[tf.Tensor, ...]] = {}
        self._bytes = 0

    def scorer(self, model: keras.Model) -> Scorer:
        """A `Scorer` of `model`: a plain one, unless its own class defines `below` and `above`."""
        splits = "above" in vars(type(model)) and model.is_fast
        layers = int(self._share * model.backbone.num_layers) if splits else 0
        if not layers:
            return Scorer(model)

        below = _traced(lambda text: model.below(text, layers), [tf.TensorSpec([None], tf.string)])
        specs = [tf.TensorSpec(part.shape, part.dtype) for part in below.structured_outputs]
        above = _traced(lambda *parts: model.above(layers, *parts), specs)

        def logits(text: tf.Tensor) -> tf.Tensor:
            key = tuple(text.numpy())
            parts = self._states.get(key) or below(text)
            if key not in self._states and self._bytes < _MOST_BYTES:
                self._states[key] = parts
                self._bytes += parts[0].shape.num_elements() * parts[0].dtype.size
            return above(*parts)

        return Scorer(model, logits)


def _traced(function: Any, specs: list[tf.TensorSpec]) -> Any:
    return tf.function(function, autograph=False).get_concrete_function(*specs)


def find_intents(config: Config, inputs: Inputs, folder: Folder) -> None:
    """Stores the intent of each validation and test row, so that all models share slices."""
    task = inputs.task
    parts = {name: getattr(task.splits, name) for name in ("validation", "test")}
    intents = {name: rows.intent for name, rows in parts.items()}
    if task.lacks_intent:
        model = _intent_model(config, task)
        intents = {name: model.intent_of(rows) for name, rows in parts.items()}
    folder.save("intent", {name: values.astype(str) for name, values in intents.items()})


def run_trial(trial: Trial, inputs: Inputs, folder: Folder) -> None:
    """Stores the scores of `trial`'s model, and the model too if it is a base that we trained."""
    keras.backend.clear_session()
    task, recipe = inputs.task, trial.settings.recipe
    model = _base(trial.base or trial, inputs, folder)
    if trial.base is None:
        scorer = Scorer(model)
        validation = scorer(task.splits.validation.text)
    else:
        rows = task.splits.validation
        rows = dataclasses.replace(rows, intent=folder.load("intent")["validation"].astype(object))
        fixed = task.with_splits(dataclasses.replace(task.splits, validation=rows)).fix(
            model,
            trial.settings,
            inputs.train[trial.name],
            {"whole_curve": False, "ensemble": False},  # A study averages the stored scores.
            in_place=True,
            base_scores=folder.load(trial.base.key)["validation"][:, None],
            **_runtime(trial, folder),
        )
        if fixed.choice:
            write_table(fixed.choice.curve, folder.trade_off(trial.key))
        model, validation = fixed.model, fixed.scores[:, 0]
        frozen = 0.0 if recipe.from_start else frozen_share(model, recipe.frozen)
        scorer = _shared_layers(folder, trial.base.key, frozen).scorer(model)
    found = score_lists(scorer, inputs.tests.texts, trial.name, progress=False)
    if inputs.probe:
        found[PROBE] = inputs.probe.aucs(features_of(model, inputs.probe.texts))
    folder.save(trial.key, {"validation": validation, **found})


@functools.lru_cache(maxsize=2)
def _shared_layers(folder: Folder, base: str, frozen: float) -> SharedLayers:
    """One memory for the trials that leave the same part of one base fixed."""
    return SharedLayers(frozen)


def _base(trial: Trial, inputs: Inputs, folder: Folder) -> keras.Model:
    path, settings = folder.model(trial.key), trial.settings
    if settings.base is not None:
        return inputs.task.starting_model(settings)
    if not path.is_file():
        model = inputs.task.starting_model(settings)
        inputs.task.train_base(model, settings, inputs.train[trial.name], **_runtime(trial, folder))
        with staged(path) as draft:
            model.save(draft)
    keras.utils.set_random_seed(settings.seed)
    return load_model(path, compile=False)


def _runtime(trial: Trial, folder: Folder) -> dict[str, Any]:
    settings, cluster = trial.settings, Cluster(trial.settings.strategy)
    cluster.join()
    saved = Checkpoint(folder.checkpoint(trial.key), settings.checkpoint_seconds)
    return {"precision": settings.precision, "strategy": cluster.strategy, "checkpoint": saved}


def _intent_model(config: Config, task: Task) -> IntentClassifier:
    if config.intent_model is not None:
        return load_intent_model(config.intent_model, task.templates.intents)
    model: IntentClassifier = task.intent_model(task.starting_model(task.settings), progress=False)
    return model
