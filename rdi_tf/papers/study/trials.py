"""Trains and scores one model of a study. This is the only part that needs TensorFlow."""

import dataclasses
from typing import Any

import keras

from rdi_tf.data.write import write_table
from rdi_tf.jobs.tasks import Task
from rdi_tf.models.intent import IntentClassifier
from rdi_tf.models.loading import load_intent_model, load_model
from rdi_tf.models.scorer import Scorer, features_of
from rdi_tf.papers.study.config import Config, Trial
from rdi_tf.papers.study.folder import Folder
from rdi_tf.papers.study.suites import PROBE, Inputs
from rdi_tf.scoring.scorer import score_lists
from rdi_tf.storage.folders import staged
from rdi_tf.training.checkpoint import Checkpoint
from rdi_tf.training.cluster import Cluster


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
    task = inputs.task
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
        scorer = Scorer(model)
    found = score_lists(scorer, inputs.tests.texts, trial.name, progress=False)
    if inputs.probe:
        found[PROBE] = inputs.probe.aucs(features_of(model, inputs.probe.texts))
    folder.save(trial.key, {"validation": validation, **found})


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
