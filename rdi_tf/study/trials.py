"""Trains and scores one model of a study. This is the only part that needs TensorFlow."""

import functools
from typing import Any

import keras

from rdi_tf.data.write import write_table
from rdi_tf.models.intent import IntentClassifier
from rdi_tf.models.loading import load_intent_model, load_model
from rdi_tf.models.scorer import Scorer
from rdi_tf.scoring.batching import score_lists
from rdi_tf.storage.atomic import staged
from rdi_tf.study.config import Config
from rdi_tf.study.folder import Folder
from rdi_tf.study.materials import Materials
from rdi_tf.study.plan import Trial
from rdi_tf.study.shared_layers import SharedLayers
from rdi_tf.training.cluster import Cluster
from rdi_tf.workflows.run import steps as training
from rdi_tf.workflows.run.task import Task


def find_intents(config: Config, materials: Materials, folder: Folder) -> None:
    """Stores the intent of each validation and test row, so that all models share slices."""
    task = materials.task
    parts = {name: getattr(task.splits, name) for name in ("validation", "test")}
    intents = {name: rows.intent for name, rows in parts.items()}
    if task.lacks_intent:
        model = _intent_model(config, task)
        intents = {name: model.intent_of(rows) for name, rows in parts.items()}
    folder.save("intent", {name: values.astype(str) for name, values in intents.items()})


def run_trial(trial: Trial, materials: Materials, folder: Folder) -> None:
    """Stores the scores of `trial`'s model, and the model too if it is a base that we trained."""
    keras.backend.clear_session()
    settings, task, tied = trial.settings, materials.task, float(trial.settings.recipe.ties)
    model = _base(trial.base or trial, materials, folder)
    if trial.base is not None:
        weights = None
        if settings.recipe.reweight:
            scores = folder.load(trial.base.key)["validation"]
            flagged, intent = scores > task.threshold(scores), folder.load("intent")["validation"]
            weights = training.template_weights(task, flagged, intent)
        train, options = materials.train[trial.name], _running(trial, folder)
        trained = training.apply_method(model, task, settings, train, weights, **options)
        model = trained.model
        if choice := training.choose(trained, task, settings, whole_curve=False):
            write_table(choice.curve, folder.trade_off(trial.key))
            tied = choice.curve.query("chosen")["tying"].item()
    scorer = Scorer(model)
    if trial.base is not None and not settings.starts_afresh:
        scorer = _shared_layers(folder, trial.base.key, settings.rdi_frozen, tied).scorer(model)
    folder.save(trial.key, score_lists(scorer, materials.texts, trial.name, progress=False))


@functools.lru_cache(maxsize=2)
def _shared_layers(folder: Folder, base: str, frozen: float, tied: float) -> SharedLayers:
    """One memory for the trials that leave the same part of one base fixed, and tie it as far."""
    return SharedLayers(frozen)


def _base(trial: Trial, materials: Materials, folder: Folder) -> keras.Model:
    path, settings = folder.model(trial.key), trial.settings
    if settings.base is not None:
        return training.starting_model(materials.task, settings)
    if not path.is_file():
        model = training.starting_model(materials.task, settings)
        training.train_base(model, settings, materials.train[trial.name], **_running(trial, folder))
        with staged(path) as draft:
            model.save(draft)
    keras.utils.set_random_seed(settings.seed)
    return load_model(path, compile=False)


def _running(trial: Trial, folder: Folder) -> dict[str, Any]:
    cluster = Cluster(trial.settings.strategy)
    cluster.join()
    return training.running(trial.settings, cluster, folder.checkpoint(trial.key))


def _intent_model(config: Config, task: Task) -> IntentClassifier:
    if config.intent_model is not None:
        return load_intent_model(config.intent_model, task.templates.intents)
    start = training.starting_model(task, task.settings)
    return training.intent_model(task.settings, task.templates, start, progress=False)
