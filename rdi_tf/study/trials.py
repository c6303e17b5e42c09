"""Trains and scores one model of a study. This is the only part that needs TensorFlow."""

import dataclasses
import functools

import keras

from rdi_tf.data.write import write_table
from rdi_tf.models.intent import IntentClassifier
from rdi_tf.models.loading import load_intent_model, load_model
from rdi_tf.models.scorer import Scorer, features_of
from rdi_tf.scoring.batching import score_lists
from rdi_tf.storage.atomic import staged
from rdi_tf.study.config import Config
from rdi_tf.study.folder import Folder
from rdi_tf.study.inputs import Inputs
from rdi_tf.study.plan import Trial
from rdi_tf.study.probe import PROBE
from rdi_tf.study.shared_layers import SharedLayers
from rdi_tf.training import engine
from rdi_tf.training.cluster import Cluster
from rdi_tf.workflows.run import steps
from rdi_tf.workflows.run.task import Task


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
    settings, task, recipe = trial.settings, inputs.task, trial.settings.recipe
    model = _base(trial.base or trial, inputs, folder)
    scorer = Scorer(model)
    if trial.base is not None:
        weights = None
        if recipe.sample_weights:
            scores = folder.load(trial.base.key)["validation"]
            intent = folder.load("intent")["validation"]
            validation = dataclasses.replace(task.splits.validation, intent=intent)
            flagged = scores > task.threshold(scores)
            weights = engine.sample_weights(validation, flagged, task.templates, None)
        train, where = inputs.train[trial.name], _runtime(trial, folder)
        # The guard scores the base itself. The stored scores were batched with other texts, and
        # their rounding could make it choose otherwise than a run does.
        model, trained = steps.apply_method(
            model, task, settings, train, weights, where, whole_curve=False
        )
        tied = float(recipe.tie)
        if choice := trained.choice:
            write_table(choice.curve, folder.trade_off(trial.key))
            tied = choice.curve.query("chosen")["tying"].item()
        if recipe.from_start:
            scorer = Scorer(model)
        else:
            scorer = _shared_layers(folder, trial.base.key, recipe.frozen, tied).scorer(model)
    found = score_lists(scorer, inputs.texts, trial.name, progress=False)
    if inputs.probe:
        found[PROBE] = inputs.probe.aucs(features_of(model, inputs.probe.texts))
    folder.save(trial.key, found)


@functools.lru_cache(maxsize=2)
def _shared_layers(folder: Folder, base: str, frozen: float, tied: float) -> SharedLayers:
    """One memory for the trials that leave the same part of one base fixed, and tie it as far."""
    return SharedLayers(frozen)


def _base(trial: Trial, inputs: Inputs, folder: Folder) -> keras.Model:
    path, settings = folder.model(trial.key), trial.settings
    if settings.base is not None:
        return steps.starting_model(inputs.task, settings)
    if not path.is_file():
        model = steps.starting_model(inputs.task, settings)
        steps.train_base(model, settings, inputs.train[trial.name], _runtime(trial, folder))
        with staged(path) as draft:
            model.save(draft)
    keras.utils.set_random_seed(settings.seed)
    return load_model(path, compile=False)


def _runtime(trial: Trial, folder: Folder) -> engine.Runtime:
    cluster = Cluster(trial.settings.strategy)
    cluster.join()
    return steps.runtime(
        trial.settings, trial.settings.precision, cluster, folder.checkpoint(trial.key)
    )


def _intent_model(config: Config, task: Task) -> IntentClassifier:
    if config.intent_model is not None:
        return load_intent_model(config.intent_model, task.templates.intents)
    start = steps.starting_model(task, task.settings)
    return steps.intent_model(task, start, progress=False)
