"""Trains and scores one model of a study. This is the only part that needs TensorFlow."""

import functools

import keras
import numpy as np

from rdi_tf.data.writing import staged
from rdi_tf.errors import InputError
from rdi_tf.jobs import training
from rdi_tf.models.intent import IntentClassifier
from rdi_tf.models.scoring import Scorer
from rdi_tf.models.shared_layers import SharedLayers
from rdi_tf.study.config import Config
from rdi_tf.study.folder import Folder
from rdi_tf.study.materials import Materials
from rdi_tf.study.plan import Trial
from rdi_tf.training.saving import load_intent_model, load_model


def find_intents(config: Config, materials: Materials, folder: Folder) -> None:
    """Stores the intent of each validation and test comment, so that all models share slices."""
    parts = {name: getattr(materials.splits, name) for name in ("validation", "test")}
    intents = {name: rows.intent for name, rows in parts.items()}
    if not all(map(all, intents.values())):
        model = _intent_model(config, materials)
        intents = {name: model.intent_of(rows) for name, rows in parts.items()}
    folder.save("intent", {name: values.astype(str) for name, values in intents.items()})


def run_trial(trial: Trial, materials: Materials, folder: Folder) -> None:
    """Stores the scores of `trial`'s model, and the model too if it is a base that we trained."""
    keras.backend.clear_session()
    settings, train = trial.settings, materials.train[trial.name]
    if trial.base is None:
        model = _base(trial, materials, folder)
    else:
        afresh = settings.starts_afresh
        model = (
            training.starting_model(settings) if afresh else _base(trial.base, materials, folder)
        )
        keras.utils.set_random_seed(settings.seed)
        weights = None
        if settings.recipe.reweight:
            scores = folder.load(trial.base.key)
            weights = training.template_weights(
                materials.splits.validation,
                scores["validation"] > materials.threshold(scores),
                folder.load("intent")["validation"],
                materials.templates,
            )
        training.apply_method(model, settings, train, materials.templates, weights, progress=False)
    lists = materials.texts
    scorer = Scorer(model)
    if trial.base is not None and not settings.starts_afresh:
        scorer = _shared_layers(folder, trial.base.key, settings.rdi_frozen).scorer(model)
    everything = scorer([text for texts in lists.values() for text in texts])
    if not np.isfinite(everything).all():
        raise InputError(f"the method {trial.name} gives scores that are not numbers.")
    ends = np.cumsum([len(texts) for texts in lists.values()])
    folder.save(trial.key, dict(zip(lists, np.split(everything, ends[:-1]), strict=True)))


@functools.lru_cache(maxsize=1)
def _shared_layers(folder: Folder, base: str, frozen: float) -> SharedLayers:
    """One memory for all the trials in a row that leave the same part of one base fixed."""
    return SharedLayers(frozen)


def _base(trial: Trial, materials: Materials, folder: Folder) -> keras.Model:
    path = folder.model(trial.key)
    if path.is_file():
        return load_model(path, compile=False)
    model = training.starting_model(trial.settings)
    if trial.settings.base is None:
        training.train_base(model, trial.settings, materials.train[trial.name], progress=False)
        with staged(path) as draft:
            model.save(draft)
    return model


def _intent_model(config: Config, materials: Materials) -> IntentClassifier:
    if config.intent_model is not None:
        return load_intent_model(config.intent_model, materials.templates.intents)
    start = training.starting_model(config.settings)
    return training.intent_model(config.settings, materials.templates, start, progress=False)
